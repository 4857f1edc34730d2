// The half of object.h that starts from assembly.
#include "base/text.h"
#include "object/preprocessor.h"
#include "targets/port.h"
#include "llvm/assembler.h"
#include "llvm/version.h"

#include "object/object.h"
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MOST_ERRORS = 5,
};

static const char LINE_LABEL[] = "isel_verify_line_";

static bool starts_instruction(const char *text) {
    size_t length = text_word_length(text, ".$");
    return *text == '{' || (text_is_word_character(*text) && text[length] != ':');
}

static bool is_among(const char *line, const char *directives) {
    size_t length = *line == '.' ? text_word_length(line, ".") : 0;
    for (const char *next = directives; length && *next; next += strcspn(next, " "), next += strspn(next, " "))
        if (strcspn(next, " ") == length && strncmp(next, line, length) == 0)
            return true;
    return false;
}

static const char *first_operand(const char *line) {
    line += text_word_length(line, ".");
    return line + strspn(line, " \t\"");
}

// The assembler would drop the symbol of a private global, so it gets a second one.
static void keep_private_symbol(Text *aliases, const char *line) {
    const char *name = first_operand(line);
    int length = (int)text_word_length(name, ".$");
    if (is_among(line, ".type") && text_starts_with(name, ".L") && name[length] == ',')
        text_format(aliases, ".set %s%.*s, %.*s\n", OBJECT_PRIVATE_PREFIX, length - 2, name + 2, length, name);
}

// Whether another statement may follow the line's first, or it runs on into the next line.
static bool has_separator(const char *line, size_t length) {
    bool is_quoted = false;
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '\n')
            return true;
        if (is_quoted && line[i] == '\\')
            i++;
        else if (line[i] == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && (line[i] == ';' || text_starts_with(line + i, "/*") || text_starts_with(line + i, "*/")))
            return true;
    }
    return false;
}

// Whether the line only adds data or a local label to its section, and so can be left out with the section.
static bool is_only_data(const char *line, size_t length) {
    size_t word = text_word_length(line, ".$");
    const char *rest = text_starts_with(line, ".L") && line[word] == ':' ? line + word + 1 : line;
    rest += strspn(rest, " \t");
    bool is_blank = rest == line + length || *rest == '#' || *rest == '@' || text_starts_with(rest, "//");
    return !has_separator(line, length) &&
           (is_blank || is_among(rest, ".byte .short .half .hword .value .2byte .long .int .word .4byte .quad .8byte "
                                       ".uleb128 .sleb128 .ascii .asciz .string .zero .space .p2align .align"));
}

// What stands for an idle directive.
static const char *mode_directive(Arena *arena, const CodePort *port, const char *line) {
    const char *operand = text_lower_case(arena, first_operand(line), text_word_length(first_operand(line), ".-"));
    for (const ModeSwitch *each = port->mode_switches; each && each->operands; each++)
        if (text_matches_any(operand, each->operands))
            return each->directive;
    return "";
}

// Where the line ends for the assembler, to which a string or a comment may hold newlines.
static const char *end_of_line(const char *at, const char *comment) {
    for (bool is_first = true; *at && *at != '\n'; at += *at != '\0') {
        if ((*at == *comment && !comment[1]) || (*at == '/' && at[1] == '/') || (*at == '#' && is_first))
            return strchrnul(at, '\n');
        is_first = *at == ';' || (is_first && isblank((unsigned char)*at));
        if (*at == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 1 : strchr(at, '\0');
        else if (*at == '\'' && (at[1] == '"' || (at[1] == '\\' && at[2] == '"')))
            at = strchr(at, '"');
        else if (*at == '"')
            for (at++; *at && *at != '"'; at++)
                at += *at == '\\' && at[1];
    }
    return at;
}

// A macro hides the directive of its name.
static bool may_redefine_directive(const char *text) {
    for (const char *at = strcasestr(text, ".macro"); at; at = strcasestr(at + 1, ".macro"))
        if (!text_is_word_character(*first_operand(at)))
            return true;
    return false;
}

static bool starts_debugging(const char *line, size_t length) {
    return is_among(line, ".section") && text_starts_with(first_operand(line), ".debug_") &&
           !has_separator(line, length);
}

static bool mentions(const char *line, size_t length, const char *word) {
    for (const char *at = line; (at = memchr(at, '.', length - (size_t)(at - line))); at++)
        if (strncasecmp(at, word, strlen(word)) == 0)
            return true;
    return false;
}

// Whether some line may depend on what debugging information holds, as a distance between two symbols there does.
static bool may_measure_debugging(const char *text, const char *comment) {
    static const char *const OBSERVERS[] = {".previous", ".popsection", ".ifdef", ".ifndef", ".ifnotdef"};
    bool has_begun = strcasestr(text, ".macro") != NULL; // A macro's lines may take effect anywhere.
    bool is_inside = false;
    for (const char *line = text, *end = NULL; *line; line = end + (*end != '\0')) {
        line += strspn(line, " \t");
        end = end_of_line(line, comment);
        size_t length = (size_t)(end - line);
        bool is_alone = !has_separator(line, length);
        if (is_alone && is_among(line, ".section .text .data .bss")) {
            is_inside = mentions(line, length, ".debug_");
            has_begun |= is_inside;
            continue;
        }
        if (is_only_data(line, length) ||
            (is_alone &&
             is_among(line, ".ident .addrsig .addrsig_sym .cfi_sections .file .loc .base64 .globl .weak .hidden")))
            continue;
        if (is_inside || mentions(line, length, ".debug_"))
            return true;
        for (size_t i = 0; has_begun && i < COUNT_OF(OBSERVERS); i++)
            if (mentions(line, length, OBSERVERS[i]))
                return true;
    }
    return false;
}

// Leaves out the idle directives, and debugging information, which LLVM takes only from itself here. With
// `labels_lines`, each instruction or packet gets a label that names its line.
static const char *prepare(Arena *arena, const Target *target, const Source *assembly, bool labels_lines) {
    const CodePort *port = port_of(target)->code;
    Text text = {.arena = arena};
    Text aliases = {.arena = arena};
    bool is_in_packet = false;
    bool is_debugging = false;
    bool keeps_all = may_redefine_directive(assembly->text);
    bool keeps_data =
        keeps_all || (strstr(assembly->text, ".debug_") && may_measure_debugging(assembly->text, port->comment));
    const char *end = NULL;
    for (size_t i = 0; i < assembly->line_starts.count; i++) {
        const char *line = assembly->text + assembly->line_starts.items[i];
        if (end && line <= end)
            continue;
        line += strspn(line, " \t");
        end = end_of_line(line, port->comment);
        size_t length = (size_t)(end - line);
        bool is_kept = keeps_data || !is_debugging || !is_only_data(line, length);
        if (is_kept)
            is_debugging = starts_debugging(line, length);
        if (labels_lines && !is_in_packet && !is_debugging && starts_instruction(line))
            text_format(&text, "%s%zu: ", LINE_LABEL, i + 1);
        if (target->packet_words)
            is_in_packet = (is_in_packet || memchr(line, '{', length)) && !memchr(line, '}', length);
        bool is_idle = !keeps_all && (is_among(line, ".loc .file") || is_among(line, port->idle_directives));
        if (is_kept && (!is_idle || has_separator(line, length)))
            text_append_span(&text, line, length);
        else if (is_among(line, port->idle_directives))
            text_append(&text, mode_directive(arena, port, line));
        text_append(&text, "\n");
        keep_private_symbol(&aliases, line);
    }
    text_append(&text, text_string(&aliases));
    return text_string(&text);
}

static Object *assemble(Arena *arena, const Target *target, const Source *source, bool labels_lines,
                        Assembly *assembly) {
    const char *problem = NULL;
    *assembly = assembler_assemble(arena, target, prepare(arena, target, source, labels_lines));
    Object *object =
        assembly->object ? object_parse(arena, source->path, assembly->object, assembly->size, &problem) : NULL;
    if (problem)
        VECTOR_PUSH(arena, &assembly->errors, (AssemblerError){0, problem});
    if (object)
        object->assembly = source;
    return object;
}

// The assembler enforces its limit, but takes seconds to reach it. A plain number shows at once, and in which line.
static bool has_modest_counts(const Source *assembly, Diagnostics *diagnostics) {
    bool takes_room = true;
    VECTOR_EACH (start, &assembly->line_starts) {
        const char *line = assembly->text + *start + strspn(assembly->text + *start, " \t");
        size_t length = strcspn(line, "\n");
        if (memmem(line, length, "bss", strlen("bss")) || memmem(line, length, "nobits", strlen("nobits")) ||
            is_among(line, ".popsection .previous"))
            takes_room = false;
        else if (is_among(line, ".section .pushsection .text .data"))
            takes_room = true;
        if (!takes_room || !is_among(line, ".fill .zero .space .skip .org .rept"))
            continue;
        char *rest = NULL;
        long long count = strtoll(first_operand(line), &rest, 0);
        if (count > (long long)ASSEMBLER_LARGEST_OBJECT_MIB << 20 && strchr(",\n#@", rest[strspn(rest, " \t")])) {
            diagnostics_error(diagnostics, (Position){assembly, (size_t)(line - assembly->text)}, "%s",
                              ASSEMBLER_TOO_LARGE);
            return false;
        }
    }
    return true;
}

Object *object_assemble(Arena *arena, const Target *target, const Source *assembly, Diagnostics *diagnostics) {
    if (!preprocessor_is_unneeded(assembly, diagnostics) || !has_modest_counts(assembly, diagnostics))
        return NULL;
    Assembly result;
    Object *object = assemble(arena, target, assembly, false, &result);
    size_t shown = MIN(result.errors.count, MOST_ERRORS);
    for (size_t i = 0; i < shown; i++) {
        AssemblerError error = result.errors.items[i];
        const char *message = arena_format(arena, "as assembly for %s: %s", target->triple, error.message);
        if (!i)
            message = arena_format(arena, "%s%s", message, version_mismatch(arena, assembly->text));
        if (i + 1 == shown && result.errors.count > shown)
            message = arena_format(arena, "%s; with %zu more errors, it may be for another target", message,
                                   result.errors.count - shown);
        if (!error.line || error.line > assembly->line_starts.count) {
            diagnostics_file_error(diagnostics, assembly->path, "%s", message);
            continue;
        }
        size_t start = assembly->line_starts.items[error.line - 1];
        diagnostics_error(diagnostics, (Position){assembly, start + strspn(assembly->text + start, " \t")}, "%s",
                          message);
    }
    return object;
}

// The labelled text is assembled apart, and believed only if it gives the same bytes.
unsigned *object_lines(Arena *arena, const Target *target, const Object *object, const Section *section) {
    unsigned *lines = ARENA_ARRAY(arena, unsigned, section->size + 1);
    Assembly result;
    const Object *labelled = object->assembly ? assemble(arena, target, object->assembly, true, &result) : NULL;
    size_t index = (size_t)(section - object->sections.items);
    const Section *same = labelled && index < labelled->sections.count ? &labelled->sections.items[index] : NULL;
    if (!same || !same->bytes || same->size != section->size || memcmp(same->bytes, section->bytes, same->size) != 0)
        return lines;
    VECTOR_EACH (symbol, &labelled->symbols)
        if (symbol->section == same && symbol->offset <= same->size && text_starts_with(symbol->name, LINE_LABEL))
            lines[symbol->offset] = (unsigned)strtoul(symbol->name + strlen(LINE_LABEL), NULL, 10);
    for (uint64_t offset = 1; offset < section->size; offset++)
        lines[offset] = lines[offset] ? lines[offset] : lines[offset - 1];
    return lines;
}
