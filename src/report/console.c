#include "report/console.h"

#include "base/text.h"

#include <stdlib.h>

enum {
    LINE_WIDTH = 120,
    LABEL_WIDTH = 9,
    WIDEST_TEXT_COLUMN = 56,
    SHORTEST_RUN = 3,
    BYTES_IN_A_ROW = 16,
};

typedef struct {
    FILE *stream;
    Arena *arena;
    const char *label;    // Shown on the next line only.
    const char *expected; // The headings of the two sides of a difference.
    const char *actual;
} Printer;

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static const char *string_item(const json_t *array, size_t index) {
    return json_string_value(json_array_get(array, index));
}

static int number_at(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static void print_line(Printer *printer, const char *text) {
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    fprintf(printer->stream, "  %-*s%.*s\n", LABEL_WIDTH, printer->label, (int)length, text);
    printer->label = "";
}

// A scalar as it is, and a vector as `<0x01, 0x00 x15>`.
static const char *format_lanes(Arena *arena, const json_t *lanes) {
    size_t count = json_array_size(lanes);
    if (count == 1)
        return string_item(lanes, 0);
    Text text = {.arena = arena};
    for (size_t i = 0, run = 1; i < count; i += run) {
        for (run = 1; i + run < count && text_equal(string_item(lanes, i), string_item(lanes, i + run));)
            run++;
        text_separate(&text, ", ");
        text_append(&text, string_item(lanes, i));
        if (run >= SHORTEST_RUN)
            text_format(&text, " x%zu", run);
        else
            run = 1;
    }
    return arena_format(arena, "<%s>", text_string(&text));
}

static const char *format_named(Arena *arena, const json_t *shown) {
    return arena_format(arena, "%s = %s", string_at(shown, "name"),
                        format_lanes(arena, json_object_get(shown, "lanes")));
}

static void print_inputs(Printer *printer, const json_t *inputs) {
    Text line = {.arena = printer->arena};
    printer->label = "with";
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *input = format_named(printer->arena, json_array_get(inputs, i));
        if (line.length && LABEL_WIDTH + line.length + strlen(input) + 4 > LINE_WIDTH) {
            print_line(printer, text_string(&line));
            line = (Text){.arena = printer->arena};
        }
        text_separate(&line, ", ");
        text_append(&line, input);
    }
    if (line.length)
        print_line(printer, text_string(&line));
}

static void print_memory(Printer *printer, const json_t *runs) {
    printer->label = "memory";
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const json_t *bytes = json_object_get(run, "bytes");
        unsigned long long address = strtoull(string_at(run, "address"), NULL, 16);
        for (size_t first = 0; first < json_array_size(bytes); first += BYTES_IN_A_ROW) {
            Text line = {.arena = printer->arena};
            text_format(&line, "0x%llx:", address + first);
            for (size_t j = first; j < first + BYTES_IN_A_ROW && j < json_array_size(bytes); j++)
                text_format(&line, " %s", string_item(bytes, j));
            print_line(printer, text_string(&line));
        }
    }
}

// A single result needs no name when the instruction ends or starts with it.
static const char *format_effects(Arena *arena, const json_t *step) {
    Text text = {.arena = arena};
    const json_t *results = json_object_get(step, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *shown = json_array_get(results, i);
        const char *name = string_at(shown, "name");
        bool is_evident = json_array_size(results) == 1 && (text_starts_with(string_at(step, "text"), name) ||
                                                            text_ends_with(string_at(step, "text"), name));
        text_separate(&text, ", ");
        text_append(&text,
                    is_evident ? format_lanes(arena, json_object_get(shown, "lanes")) : format_named(arena, shown));
    }
    const json_t *accesses = json_object_get(step, "accesses");
    for (size_t i = 0; i < json_array_size(accesses); i++) {
        const json_t *access = json_array_get(accesses, i);
        int size = number_at(access, "size");
        text_separate(&text, "; ");
        text_format(&text, "%ss %d byte%s at %s", string_at(access, "kind"), size, size == 1 ? "" : "s",
                    string_at(access, "address"));
    }
    return text_string(&text);
}

static int widest_text(const json_t *steps, int width) {
    for (size_t i = 0; i < json_array_size(steps); i++) {
        int length = (int)strlen(string_at(json_array_get(steps, i), "text"));
        if (length <= WIDEST_TEXT_COLUMN)
            width = MAX(width, length);
    }
    return width;
}

static void print_trace(Printer *printer, const char *label, const json_t *steps, int width, const char *reason) {
    if (!steps)
        return;
    printer->label = label;
    if (!json_array_size(steps))
        print_line(printer, "(no instructions)");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const char *text = string_at(step, "text");
        const char *effects = format_effects(printer->arena, step);
        if ((int)strlen(text) > width && *effects) {
            print_line(printer, text);
            text = "";
        }
        print_line(printer, arena_format(printer->arena, "%-*s   %s", width, text, effects));
        if (json_is_true(json_object_get(step, "at_fault")))
            print_line(printer, arena_format(printer->arena, "^ %s", reason));
    }
}

static bool lane_differs(const json_t *difference, size_t lane) {
    const json_t *lanes = json_object_get(difference, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++)
        if (json_integer_value(json_array_get(lanes, i)) == (json_int_t)lane)
            return true;
    return false;
}

static void print_scalar_difference(Printer *printer, const json_t *difference) {
    const char *actual = string_item(json_object_get(difference, "actual"), 0);
    int bit = number_at(difference, "bit");
    print_line(printer, arena_format(printer->arena, "%-10s%s", printer->expected,
                                     string_item(json_object_get(difference, "expected"), 0)));
    print_line(printer, arena_format(printer->arena, "%-10s%s", printer->actual, actual));
    if (strlen(actual) > 1)
        print_line(printer,
                   arena_format(printer->arena, "          %*s bit %d", (int)strlen(actual) - bit / 4, "^", bit));
}

// Lanes are shown in rows, and only the rows in which one differs.
static void print_vector_difference(Printer *printer, const json_t *difference) {
    const json_t *expected = json_object_get(difference, "expected");
    const json_t *actual = json_object_get(difference, "actual");
    size_t count = json_array_size(actual);
    int width = (int)MAX(strlen(string_item(actual, 0)), 2);
    for (size_t i = 0; i < count; i++)
        width = MAX(width, (int)strlen(string_item(expected, i)));
    size_t per_row = width <= 4 ? 16 : width <= 10 ? 8 : 4;
    for (size_t first = 0; first < count; first += per_row) {
        Text rows[] = {
            {.arena = printer->arena}, {.arena = printer->arena}, {.arena = printer->arena}, {.arena = printer->arena}};
        bool is_shown = false;
        for (size_t i = first; i < first + per_row && i < count; i++) {
            bool differs = lane_differs(difference, i);
            text_format(&rows[0], " %-*zu", width, i);
            text_format(&rows[1], " %-*s", width, string_item(expected, i));
            text_format(&rows[2], " %-*s", width, string_item(actual, i));
            text_append(&rows[3], " ");
            for (int column = 0; column < width; column++)
                text_append(&rows[3], differs && column < (int)strlen(string_item(actual, i)) ? "^" : " ");
            is_shown |= differs;
        }
        const char *const headings[] = {"lane", printer->expected, printer->actual, ""};
        for (size_t row = 0; is_shown && row < COUNT_OF(rows); row++)
            print_line(printer, arena_format(printer->arena, "%-9s%s", headings[row], text_string(&rows[row])));
    }
}

static void print_difference(Printer *printer, const json_t *difference) {
    const char *address = string_at(difference, "address");
    const char *name = address ? arena_format(printer->arena, "memory at %s", address) : string_at(difference, "name");
    printer->label = name;
    if (strlen(name) >= LABEL_WIDTH) {
        fprintf(printer->stream, "  %s\n", name);
        printer->label = "";
    }
    if (json_array_size(json_object_get(difference, "actual")) == 1)
        print_scalar_difference(printer, difference);
    else
        print_vector_difference(printer, difference);
}

static void print_counterexample(Printer *printer, const json_t *result, const json_t *counterexample) {
    const json_t *ir = json_object_get(counterexample, "ir");
    const json_t *machine = json_object_get(counterexample, "machine");
    const json_t *difference = json_object_get(counterexample, "difference");
    int width = widest_text(ir, widest_text(machine, 0));
    print_inputs(printer, json_object_get(counterexample, "inputs"));
    print_memory(printer, json_object_get(counterexample, "memory"));
    print_trace(printer, "IR", ir, width, "");
    print_trace(printer, string_at(result, "target"), machine, width, string_at(result, "reason"));
    if (json_is_object(difference))
        print_difference(printer, difference);
    if (json_is_true(json_object_get(counterexample, "ir_may_choose"))) {
        printer->label = "note";
        print_line(printer, "the IR may choose other values than these, but no one choice explains the whole result");
    }
}

void console_print_result(FILE *stream, const json_t *result, const char *severity) {
    bool is_test = json_object_get(result, "oracle") != NULL;
    Printer printer = {stream, arena_create(), "", is_test ? "actual" : "expected", is_test ? "defined" : "got"};
    const char *reason = string_at(result, "reason");
    const char *expectation = !json_object_get(result, "expect") ? ""
                              : text_equal(severity, "note")     ? ", as expected"
                                                                 : ", but was expected to be wrong";
    const char *verb = text_equal(string_at(result, "verdict"), "agrees") ? "" : "is ";
    fprintf(stream, "%s:%d:%d: %s: %s %s%s%s%s%s\n", string_at(result, "file"), number_at(result, "line"),
            number_at(result, "column"), severity, string_at(result, "name"), verb, string_at(result, "verdict"),
            expectation, *reason ? ": " : "", reason);
    const json_t *counterexample = json_object_get(result, "counterexample");
    if (json_is_object(counterexample) && !text_equal(severity, "note")) {
        print_counterexample(&printer, result, counterexample);
        printer.label = "repeat";
        if (string_at(result, "repeat"))
            print_line(&printer, string_at(result, "repeat"));
        fputc('\n', stream);
    }
    const json_t *constraints = json_object_get(result, "constraints");
    for (size_t i = 0; i < json_array_size(constraints); i++)
        fprintf(stream, "  %s\n", string_item(constraints, i));
    arena_destroy(printer.arena);
}
