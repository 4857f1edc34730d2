// A line is matched without its spaces, with `%N` for the register of its Nth token and `@N` for its Nth immediate.
#include "superopt/opcodes.h"

#include "base/files.h"
#include "base/xml.h"
#include "rules/substitute.h"
#include "targets/mode.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_HOLES = 2, // Of one kind, in a syntax.
    MOST_OPERANDS_OF_A_RECORD = 12,
    NARROW_ENCODING = 2, // LLVM selects the wide one, and shrinks it later.
};

typedef struct {
    StringList methods; // Empty for an alias.
    const char *syntax;
    const char *meaning;
} Syntax;

typedef struct {
    const Record *record;
    const char *syntax;
} Candidate;

struct Opcodes {
    const Backend *backend;
    VECTOR(Syntax) syntaxes;
    Map limits; // From an EncoderMethod, or the name of an Operand, to an expression.
    VECTOR(Candidate) candidates;
    Map selected; // The instructions that a pattern gives.
};

// What the holes of a syntax stand for, as the line has it.
typedef struct {
    const char *registers[MOST_HOLES];
    const char *numbers[MOST_HOLES];
} Holes;

typedef struct {
    const Tree *entry; // Of OutOperandList or InOperandList.
    const Record *record;
    const char *parts; // With the holes filled. NULL if the AsmString does not name it.
    const char *limit; // The same, or NULL.
} RecordOperand;

typedef struct {
    Arena *arena;
    const Opcodes *opcodes;
    FeatureSet features;
    const Primitive *primitive;
    const char *const *immediates;
    const char *values[MOST_IMMEDIATES];
    RecordOperand operands[MOST_OPERANDS_OF_A_RECORD]; // The result comes first.
    size_t count;
} Lookup;

static const char *without_spaces(Arena *arena, const char *text) {
    Text kept = {.arena = arena};
    for (; *text; text++)
        if (*text != ' ')
            text_append_span(&kept, text, 1);
    return text_string(&kept);
}

static void read_syntaxes(Arena *arena, Opcodes *opcodes) {
    SourceList sources = files_embedded(arena, "specs/superopt/operands.xml");
    xmlDoc *document = xml_read(sources.items[0], NULL, &(Diagnostics){.arena = arena});
    if (!document)
        fatal("%s cannot be read", sources.items[0]->path);
    for (const xmlNode *node = xmlDocGetRootElement(document)->children; node; node = node->next) {
        StringList limited = text_split(arena, xml_is(node, "limit") ? xml_attribute(arena, node, "of", "") : "", " ");
        VECTOR_EACH (name, &limited)
            map_put_string(arena, &opcodes->limits, *name, (void *)xml_attribute(arena, node, "when", ""));
        if (!xml_is(node, "operand") && !xml_is(node, "alias"))
            continue;
        Syntax syntax = {text_split(arena, xml_attribute(arena, node, "methods", ""), " "), "",
                         xml_attribute(arena, node, xml_is(node, "alias") ? "means" : "parts", "")};
        StringList spellings = text_split(arena, xml_attribute(arena, node, "syntax", ""), " ");
        for (size_t i = 0; i < MAX(spellings.count, 1U); i++) {
            syntax.syntax = spellings.count ? spellings.items[i] : "";
            VECTOR_PUSH(arena, &opcodes->syntaxes, syntax);
        }
    }
    xmlFreeDoc(document);
}

Opcodes *opcodes_create(Arena *arena, const Backend *backend) {
    Opcodes *opcodes = arena_copy(arena, &(Opcodes){.backend = backend}, sizeof *opcodes);
    read_syntaxes(arena, opcodes);
    VECTOR_EACH (pattern, &backend->outputs.matcher.patterns) {
        RecordList instructions = {0};
        if (pattern->result)
            backend_add_instructions(arena, backend, pattern->result, &instructions);
        VECTOR_EACH (record, &instructions)
            map_put(arena, &opcodes->selected, *record, opcodes);
    }
    const ModePort *mode = mode_of(backend->platform->target);
    RecordList instructions = records_of_class(arena, &backend->outputs.records, "Instruction");
    VECTOR_EACH (record, &instructions) {
        const char *syntax = backend_first_variant(arena, record_text(arena, *record, "AsmString"));
        if (*syntax)
            VECTOR_PUSH(arena, &opcodes->candidates,
                        (Candidate){*record, mode ? mode->plain_text(arena, syntax) : syntax});
    }
    return opcodes;
}

const Backend *opcodes_backend(const Opcodes *opcodes) {
    return opcodes->backend;
}

static const char *line_of(Arena *arena, const Primitive *primitive) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < primitive->tokens.count; i++) {
        const Token *token = &primitive->tokens.items[i];
        if (token->literal)
            text_append(&text, without_spaces(arena, token->literal));
        else
            text_format(&text, token->class ? "%%%zu;" : "@%zu;", token->class ? i : token->index);
    }
    return text_string(&text);
}

// Returns the rest of the line, or NULL.
static const char *match_syntax(Arena *arena, const char *syntax, const char *line, Holes *holes) {
    assert(line);
    while (*syntax) {
        bool is_hole = *syntax == '%' || *syntax == '@';
        size_t length = *line != *syntax ? 0 : is_hole ? strcspn(line, ";") + 1 : 1;
        if (*syntax == '@' && !length)
            length = strspn(line, "-0123456789");
        if (!length)
            return NULL;
        if (is_hole)
            (*syntax == '%' ? holes->registers : holes->numbers)[syntax[1] - '0'] = arena_string(arena, line, length);
        syntax += 1 + is_hole;
        line += length;
    }
    return line;
}

// With `immediates`, an immediate becomes its expression and a register loses its `;`.
static const char *fill_holes(Arena *arena, const char *meaning, const Holes *holes, const char *const *immediates) {
    Text text = {.arena = arena};
    for (const char *at = meaning; *at; at++) {
        if ((*at != '%' && *at != '@') || !isdigit((unsigned char)at[1])) {
            text_append_span(&text, at, 1);
            continue;
        }
        const char *held = (*at == '%' ? holes->registers : holes->numbers)[at[1] - '0'];
        if (immediates && *held == '@')
            text_format(&text, "(%s)", immediates[held[1] - '0']);
        else
            text_append_span(&text, held, immediates ? strcspn(held, ";") : strlen(held));
        at++;
    }
    return text_string(&text);
}

static const Record *class_of(const Lookup *lookup, const Record *record) {
    if (record_is(record, "RegisterOperand"))
        return backend_record(lookup->opcodes->backend, record_text(lookup->arena, record, "RegClass"));
    return record_is(record, "RegisterClass") ? record : NULL;
}

static const Token *token_at(const Lookup *lookup, const char *text) {
    return &lookup->primitive->tokens.items[strtoul(text + 1, NULL, 10)];
}

static bool holds(const Lookup *lookup, const Record *class, const Token *token) {
    const RegisterClass *own =
        backend_class(lookup->arena, lookup->opcodes->backend, class, lookup->features, &(unsigned){0});
    return own && own->file->index == token->class->file->index && own->width == token->class->width &&
           own->offset == token->class->offset;
}

const char *opcodes_evaluate(Arena *arena, const char *expression) {
    const char *text = arena_format(arena, "${%s}", expression);
    const Source *source = source_create(arena, "", text, strlen(text));
    const Source *number = substitute_text(arena, (Position){source, 0}, source->length, (Substitution){0},
                                           &(Diagnostics){.arena = arena});
    return number ? number->text : NULL;
}

static bool is_within_limit(const Lookup *lookup, RecordOperand *operand, const Holes *holes) {
    Arena *arena = lookup->arena;
    const char *limit = map_get_string(&lookup->opcodes->limits, record_text(arena, operand->record, "EncoderMethod"));
    limit = limit ? limit : map_get_string(&lookup->opcodes->limits, operand->record->name);
    if (!limit)
        return true;
    operand->limit = fill_holes(arena, limit, holes, lookup->immediates);
    const char *truth =
        opcodes_evaluate(arena, arena_format(arena, "%s ? 1 : 0", fill_holes(arena, limit, holes, lookup->values)));
    return truth && text_equal(truth, "1");
}

static bool match_rest(Lookup *lookup, const char *syntax, const char *line);

static bool match_operand(Lookup *lookup, RecordOperand *operand, const char *syntax, const char *line) {
    Arena *arena = lookup->arena;
    const Record *class = class_of(lookup, operand->record);
    if (class) {
        size_t length = strcspn(line, ";");
        operand->parts = arena_string(arena, line, length);
        return *line == '%' && holds(lookup, class, token_at(lookup, line)) &&
               match_rest(lookup, syntax, line + length + 1);
    }
    if (record_is(operand->record, "OperandWithDefaultOps"))
        return match_rest(lookup, syntax, line);
    const char *method = record_text(arena, operand->record, "PrintMethod");
    method = arena_string(arena, method, text_word_length(method, ""));
    VECTOR_EACH (known, &lookup->opcodes->syntaxes) {
        Holes holes = {0};
        const char *rest =
            text_list_contains(&known->methods, method) ? match_syntax(arena, known->syntax, line, &holes) : NULL;
        operand->parts = rest ? fill_holes(arena, known->meaning, &holes, lookup->immediates) : NULL;
        if (rest && is_within_limit(lookup, operand, &holes) && match_rest(lookup, syntax, rest))
            return true;
    }
    return false;
}

// syntax = ("$" name | "${" name "}" | character)*
static bool match_rest(Lookup *lookup, const char *syntax, const char *line) {
    for (; *syntax != '$'; syntax++) {
        if (*syntax != ' ' && *syntax != *line++)
            return false;
        if (!*syntax)
            return true;
    }
    bool is_braced = syntax[1] == '{';
    const char *name = syntax + 1 + is_braced;
    size_t length = text_word_length(name, "");
    for (RecordOperand *operand = lookup->operands; operand < lookup->operands + lookup->count; operand++)
        if (strlen(operand->entry->name) == length && strncmp(operand->entry->name, name, length) == 0)
            return match_operand(lookup, operand, name + length + (is_braced && name[length]), line);
    return false;
}

static bool read_operands(Lookup *lookup, const Record *record) {
    const Tree *lists[] = {record_dag(lookup->arena, record, "OutOperandList"),
                           record_dag(lookup->arena, record, "InOperandList")};
    lookup->count = 0;
    if (!lists[0] || !lists[1] || lists[0]->children.count != 1)
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VECTOR_EACH (entry, &lists[i]->children) {
            const Record *kind = backend_record(lookup->opcodes->backend, (*entry)->head);
            if (!kind || !(*entry)->name || lookup->count == MOST_OPERANDS_OF_A_RECORD)
                return false;
            lookup->operands[lookup->count++] = (RecordOperand){*entry, kind, NULL, NULL};
        }
    }
    return true;
}

// Whether an AssemblerCondDag asks for what the function is known to lack, or for the lack of what it has.
static bool is_ruled_out(const Lookup *lookup, const Tree *condition, bool is_wanted) {
    const Backend *backend = lookup->opcodes->backend;
    const Target *target = backend->platform->target;
    if (!condition->is_leaf) {
        VECTOR_EACH (child, &condition->children)
            if (!text_equal(condition->head, "any_of") &&
                is_ruled_out(lookup, *child, is_wanted != text_equal(condition->head, "not")))
                return true;
        return false;
    }
    const char *name = record_text(lookup->arena, backend_record(backend, condition->head), "Name");
    if (text_ends_with(name, "bit-mode"))
        return is_wanted != (strtoul(name, NULL, 10) == target->layout.pointer_width);
    return target_feature(target, name) && is_wanted != target_has(target, lookup->features, name);
}

static bool is_available(const Lookup *lookup, const Record *record) {
    StringList predicates = record_list(lookup->arena, record, "Predicates");
    VECTOR_EACH (name, &predicates) {
        const Tree *condition =
            record_dag(lookup->arena, backend_record(lookup->opcodes->backend, *name), "AssemblerCondDag");
        if (condition && is_ruled_out(lookup, condition, true))
            return false;
    }
    return !record_number(record, "isPseudo") && !record_number(record, "isAsmParserOnly") &&
           record_number(record, "Size") != NARROW_ENCODING;
}

static bool add_inputs(const Lookup *lookup, const RecordOperand *operand, const char *text, Opcode *opcode) {
    Arena *arena = lookup->arena;
    const Tree *kinds = class_of(lookup, operand->record) ? NULL : record_dag(arena, operand->record, "MIOperandInfo");
    StringList parts = text_split(arena, text ? text : "", ";");
    if (operand->limit)
        VECTOR_PUSH(arena, &opcode->limits, operand->limit);
    if (parts.count != (kinds && kinds->children.count ? kinds->children.count : 1))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i] + strspn(parts.items[i], " ");
        const Record *kind = parts.count > 1 ? backend_record(lookup->opcodes->backend, kinds->children.items[i]->head)
                                             : operand->record;
        VECTOR_PUSH(arena, &opcode->inputs,
                    (MachineOperand){class_of(lookup, kind) ? class_of(lookup, kind) : kind,
                                     *part == '%' ? (int)token_at(lookup, part)->index : NO_INDEX, part,
                                     *part != '%' && !isalpha((unsigned char)*part)});
    }
    return true;
}

// A record may lack a register that the instruction reads, as it may the destination that `bsf` keeps.
static bool takes_all_sources(const Primitive *primitive, const Opcode *opcode) {
    unsigned taken = 0;
    VECTOR_EACH (operand, &opcode->inputs)
        taken |= operand->slot == NO_INDEX ? 0 : 1U << operand->slot;
    for (unsigned i = 0; i < primitive->slot_count; i++)
        if (primitive->slots[i].source != NO_INDEX && !(taken >> i & 1))
            return false;
    return true;
}

// An input that the AsmString does not name is tied to the result.
static Opcode opcode_of(const Lookup *lookup, const Record *record) {
    Opcode opcode = {record, .result_class = class_of(lookup, lookup->operands[0].record)};
    for (const RecordOperand *operand = lookup->operands + 1; operand < lookup->operands + lookup->count; operand++)
        if (!record_is(operand->record, "OperandWithDefaultOps") &&
            !add_inputs(lookup, operand, operand->parts ? operand->parts : lookup->operands[0].parts, &opcode))
            return (Opcode){0};
    return opcode.result_class && takes_all_sources(lookup->primitive, &opcode) ? opcode : (Opcode){0};
}

// Of several encodings, the plain one is that which patterns give, and has the shortest name.
static bool is_plainer(const Opcodes *opcodes, const Record *a, const Record *b) {
    bool is_selected = map_get(&opcodes->selected, a);
    return !b || (is_selected != !!map_get(&opcodes->selected, b) ? is_selected : strlen(a->name) < strlen(b->name));
}

static Opcode find_line(Lookup *lookup, const char *line) {
    Opcode best = {0};
    VECTOR_EACH (candidate, &lookup->opcodes->candidates) {
        if (strncmp(candidate->syntax, line, strcspn(candidate->syntax, " $")) != 0 ||
            !is_plainer(lookup->opcodes, candidate->record, best.instruction) ||
            !read_operands(lookup, candidate->record) || !match_rest(lookup, candidate->syntax, line) ||
            !is_available(lookup, candidate->record))
            continue;
        Opcode opcode = opcode_of(lookup, candidate->record);
        best = opcode.instruction ? opcode : best;
    }
    return best;
}

Opcode opcodes_find(Arena *arena, const Opcodes *opcodes, FeatureSet features, const Primitive *primitive,
                    const Immediates *values, const char *const *immediates) {
    Lookup lookup = {arena, opcodes, features, primitive, immediates, .count = 0};
    for (unsigned i = 0; i < primitive->immediate_count; i++)
        lookup.values[i] = arena_format(arena, "%" PRId64, values->values[i]);
    const char *line = line_of(arena, primitive);
    Opcode opcode = find_line(&lookup, line);
    VECTOR_EACH (alias, &opcodes->syntaxes) {
        Holes holes = {0};
        const char *rest =
            opcode.instruction || alias->methods.count ? NULL : match_syntax(arena, alias->syntax, line, &holes);
        if (rest && !*rest)
            opcode = find_line(&lookup, fill_holes(arena, alias->meaning, &holes, NULL));
    }
    return opcode;
}
