// The frame, from the stack pointer up: the arguments of calls, locals and spill slots, registers that are stored,
// registers that are pushed, and a variadic function's save area.
#include "base/text.h"
#include "select/finish.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
    Place place;   // Physical.
    uint64_t slot; // Its offset from the stack pointer, unless it is pushed.
} Saved;

typedef VECTOR(Saved) SavedList;

typedef struct {
    Code *code;
    SavedList pushed;
    SavedList stored;
    const Recipe *enter; // It saves the link register, or is NULL.
    uint64_t top;        // The bytes above what is pushed.
    uint64_t body;       // Those below it.
} FramePlan;

static uint64_t round_up(uint64_t number, uint64_t step) {
    return (number + step - 1) / step * step;
}

static uint64_t written_cells(const Code *code, const RegisterFile *file) {
    uint64_t cells = 0;
    VECTOR_EACH (block, &code->blocks) {
        VECTOR_EACH (instruction, &block->instructions) {
            if (instruction->is_dead || !instruction->effects)
                continue;
            cells |= instruction->effects->writes[file->index];
            VECTOR_EACH (use, &instruction->uses)
                if (use->is_write && use->place.class->file == file)
                    cells |= class_cells_from(use->place.class, code_cell(code, use->place));
        }
    }
    return cells;
}

static bool makes_calls(const Code *code) {
    VECTOR_EACH (block, &code->blocks)
        VECTOR_EACH (instruction, &block->instructions)
            if (instruction->is_call)
                return true;
    return false;
}

static bool is_link(const Code *code, Place place) {
    PhysicalRegister link = code->machine->target->convention.link;
    return link.class == place.class && code_physical(link.class, link.number).cell == place.cell;
}

// Two neighbours are stored as one pair, where the target has pairs.
static void add_stored(FramePlan *plan, Place place) {
    const Code *code = plan->code;
    Place *last = plan->stored.count ? &VECTOR_LAST(&plan->stored).place : NULL;
    unsigned cells = class_cells(place.class);
    bool follows =
        last && last->class == place.class && last->cell + cells == place.cell && last->cell % (2 * cells) == 0;
    VECTOR_EACH (pair, &code->machine->target->classes) {
        if (follows && (*pair)->file == place.class->file && (*pair)->width == 2 * place.class->width &&
            class_cells(*pair) == 2 * cells && target_info_recipe(code->machine, RECIPE_SPILL, (*pair)->name, NULL)) {
            last->class = *pair;
            return;
        }
    }
    VECTOR_PUSH(code->arena, &plan->stored, (Saved){.place = place});
}

static void add_saved(FramePlan *plan, Place place) {
    const TargetInfo *machine = plan->code->machine;
    if (is_link(plan->code, place) && (plan->enter = target_info_recipe(machine, RECIPE_ENTER, NULL, NULL)))
        return;
    if (target_info_recipe(machine, RECIPE_PUSH, place.class->name, NULL))
        VECTOR_PUSH(plan->code->arena, &plan->pushed, (Saved){.place = place});
    else
        add_stored(plan, place);
}

// In the order of the files and of the numbers, which is the one that a list needs.
static void find_saved(FramePlan *plan) {
    const Code *code = plan->code;
    const Convention *convention = &code->machine->target->convention;
    VECTOR_EACH (file, &code->machine->target->files) {
        uint64_t written = written_cells(code, *file) & ~(*file)->reserved;
        for (unsigned cell = 0; written && cell < (*file)->cell_count; cell++) {
            for (size_t i = 0; i <= convention->preserved.count; i++) {
                PhysicalRegister kept = i ? convention->preserved.items[i - 1] : convention->link;
                if (!kept.class || kept.class->file != *file || kept.number * class_cells(kept.class) != cell)
                    continue;
                if (written >> cell & bits_low_mask(class_cells(kept.class)))
                    add_saved(plan, code_physical(kept.class, kept.number));
                break;
            }
        }
    }
}

// One more register in a list aligns the stack at no cost. Returns whether there is one to add.
static bool pad_list(FramePlan *plan) {
    const Code *code = plan->code;
    const RegisterClass *class = target_info_pointer_class(code->machine);
    const Recipe *push = target_info_recipe(code->machine, RECIPE_PUSH, class->name, NULL);
    if (!push || !push->is_list || plan->body != class->width / 8 || code->locals || plan->stored.count)
        return false;
    uint64_t spare = target_info_preserved(code->machine, class->file) & target_info_starts(code->machine, class) &
                     ~written_cells(code, class->file);
    if (!spare)
        return false;
    Saved extra = {.place = {class, PHYSICAL, (unsigned)__builtin_ctzll(spare)}};
    VECTOR_PUSH(code->arena, &plan->pushed, extra);
    for (Saved *at = &VECTOR_LAST(&plan->pushed);
         at > plan->pushed.items && (at[-1].place.class != class || at[-1].place.cell > extra.place.cell); at--) {
        at[0] = at[-1];
        at[-1] = extra;
    }
    return true;
}

// Returns the size of the frame.
static uint64_t measure(FramePlan *plan, uint64_t least) {
    const Code *code = plan->code;
    const Target *target = code->machine->target;
    uint64_t alignment = target->convention.stack_alignment;
    plan->top = round_up(code->save_area, alignment);
    uint64_t upper = plan->top + (plan->enter ? plan->enter->bytes : 0);
    VECTOR_EACH (saved, &plan->pushed)
        upper += saved->place.class->width / 8;
    plan->body = code->locals;
    VECTOR_EACH (saved, &plan->stored) {
        saved->slot = round_up(plan->body, saved->place.class->width / 8);
        plan->body = saved->slot + saved->place.class->width / 8;
    }
    uint64_t above = upper + (target->convention.link.class ? 0 : target->layout.pointer_width / 8);
    plan->body = MAX(plan->body + upper, least) - upper;
    if (plan->body || makes_calls(code))
        plan->body = round_up(plan->body + above, alignment) - above;
    uint64_t size = upper + plan->body;
    plan->body = pad_list(plan) ? 0 : plan->body;
    return size;
}

static void add_lines(const Code *code, StringList *lines, const Recipe *recipe, const char *name, const char *value) {
    VECTOR_EACH (line, &recipe->lines)
        VECTOR_PUSH(code->arena, lines, recipe_fill(code->arena, *line, name, value));
}

static const char *number_text(const Code *code, uint64_t number) {
    return arena_format(code->arena, "%" PRIu64, number);
}

// Adds a recipe over physical registers. Its temps would have no register, so only one without them will do.
static void add_rendered(Code *code, StringList *lines, RecipeKind kind, Place place, uint64_t number) {
    InstructionList added = {0};
    Bound operands[] = {{"%r", place}, {"%stack", code_stack_pointer(code)}};
    bool is_transfer = kind == RECIPE_SPILL || kind == RECIPE_RELOAD;
    code->current = &added;
    code->origin = NULL;
    code_add_recipe(code, kind, is_transfer ? place.class->name : NULL, (BoundList){operands, 2, 2},
                    is_transfer ? "offset" : "size", number_text(code, number));
    code->current = NULL;
    VECTOR_EACH (instruction, &added)
        VECTOR_PUSH(code->arena, lines, finish_render(code, instruction));
}

static void add_adjustment(Code *code, StringList *lines, RecipeKind kind, uint64_t size) {
    if (size)
        add_rendered(code, lines, kind, code_stack_pointer(code), size);
}

// How many registers from the first go into one push.
static size_t run_length(const Code *code, const SavedList *saved, size_t first) {
    const RegisterClass *class = saved->items[first].place.class;
    const Recipe *push = target_info_recipe(code->machine, RECIPE_PUSH, class->name, NULL);
    size_t end = first + 1;
    while (push->is_list && end < saved->count && saved->items[end].place.class == class &&
           (class == target_info_pointer_class(code->machine) ||
            saved->items[end].place.cell == saved->items[end - 1].place.cell + class_cells(class)))
        end++;
    return end - first;
}

// Adds the pushes or the pops from the `first` register on. With `may_return`, the last pop may also be the return, and
// the result says whether it is.
static bool add_stacked(const FramePlan *plan, StringList *lines, RecipeKind kind, size_t first, bool may_return) {
    const Code *code = plan->code;
    if (first == plan->pushed.count)
        return false;
    size_t count = run_length(code, &plan->pushed, first);
    const Recipe *recipe = target_info_recipe(code->machine, kind, plan->pushed.items[first].place.class->name, NULL);
    bool returns = false;
    Text names = {.arena = code->arena};
    for (const Saved *saved = plan->pushed.items + first; saved < plan->pushed.items + first + count; saved++) {
        bool is_return = may_return && recipe->returns && is_link(code, saved->place);
        text_separate(&names, ", ");
        text_append(&names, is_return ? recipe->returns : code_spell(code, saved->place));
        returns |= is_return;
    }
    if (kind == RECIPE_PUSH)
        add_lines(code, lines, recipe, "registers", text_string(&names));
    add_stacked(plan, lines, kind, first + count, false);
    if (kind == RECIPE_POP)
        add_lines(code, lines, recipe, "registers", text_string(&names));
    return returns;
}

static StringList prologue_of(const FramePlan *plan) {
    Code *code = plan->code;
    StringList lines = {0};
    add_adjustment(code, &lines, RECIPE_GROW, plan->top);
    uint64_t entered = plan->enter && !plan->pushed.count && plan->body <= plan->enter->reach ? plan->body : 0;
    if (plan->enter)
        add_lines(code, &lines, plan->enter, "size", number_text(code, entered));
    add_stacked(plan, &lines, RECIPE_PUSH, 0, false);
    add_adjustment(code, &lines, RECIPE_GROW, plan->body - entered);
    VECTOR_EACH (saved, &plan->stored)
        add_rendered(code, &lines, RECIPE_SPILL, saved->place, saved->slot);
    return lines;
}

static void add_return(Code *code, StringList *lines) {
    const Recipe *recipe = target_info_recipe(code->machine, RECIPE_RETURN, code->popped ? "popping" : NULL, NULL);
    if (recipe)
        add_lines(code, lines, recipe, "size", number_text(code, code->popped));
    else
        code->problem = "the target has no recipe for a return that pops the arguments";
}

static StringList epilogue_of(const FramePlan *plan, bool returns) {
    Code *code = plan->code;
    StringList lines = {0};
    VECTOR_EACH (saved, &plan->stored)
        add_rendered(code, &lines, RECIPE_RELOAD, saved->place, saved->slot);
    if (!plan->enter || plan->pushed.count)
        add_adjustment(code, &lines, RECIPE_SHRINK, plan->body);
    bool may_return = returns && !plan->top && !code->popped;
    bool has_returned = add_stacked(plan, &lines, RECIPE_POP, 0, may_return);
    const Recipe *exit = plan->enter ? target_info_recipe(code->machine, RECIPE_EXIT, NULL, NULL) : NULL;
    if (exit && may_return && exit->returns) {
        VECTOR_PUSH(code->arena, &lines, exit->returns);
        return lines;
    }
    if (exit)
        add_lines(code, &lines, exit, "", "");
    add_adjustment(code, &lines, RECIPE_SHRINK, plan->top);
    if (returns && !has_returned)
        add_return(code, &lines);
    return lines;
}

bool finish_frame(Code *code, uint64_t least, StackFrame *frame) {
    FramePlan plan = {.code = code};
    finish_leaves(code);
    find_saved(&plan);
    *frame = (StackFrame){.size = measure(&plan, least)};
    assert(frame->size >= least);
    frame->prologue = prologue_of(&plan);
    frame->epilogue = epilogue_of(&plan, true);
    frame->tail_epilogue = epilogue_of(&plan, false);
    return !code->problem;
}
