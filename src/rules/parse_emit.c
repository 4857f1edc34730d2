// Cuts the lines of `emit` into instructions and packets. What an instruction says is read when the rule is bound.
#include "rules/parser.h"

static bool at_end(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (scanner_peek(scanner) == *parser->rule->platform->target->comment)
        scanner_skip_line(scanner);
    return scanner_at_line_end(scanner);
}

// An instruction runs to the end of the line, or to one of the characters in `stops`.
static void parse_emitted(Parser *parser, const char *stops) {
    Scanner *scanner = &parser->scanner;
    Rule *rule = parser->rule;
    Emitted emitted = {.start = scanner_position(scanner)};
    emitted.joins_previous = parser->open_packet.source && rule->emitted.count &&
                             VECTOR_LAST(&rule->emitted).start.offset > parser->open_packet.offset;
    while (!at_end(parser) && !strchr(stops, scanner_peek(scanner)))
        scanner_advance(scanner, 1);
    emitted.end = scanner->token_end;
    VECTOR_PUSH(parser->arena, &rule->emitted, emitted);
}

static void open_packet(Parser *parser, Position position) {
    Position earlier = parser->open_packet;
    parser->open_packet = (Position){0};
    if (earlier.source)
        parser_fail(parser, earlier, "this packet has no '}'");
    parser->open_packet = position;
}

static void close_packet(Parser *parser, Position position) {
    Scanner *scanner = &parser->scanner;
    if (!parser->open_packet.source)
        parser_fail(parser, position, "this '}' ends no packet");
    parser->open_packet = (Position){0};
    if (scanner_accept(scanner, ":"))
        parser_unsupported(parser, "a packet with :%s is not modelled", scanner_word(scanner, "", "a word"));
}

// line = instruction | ("{" | "}" | ";" | instruction)*, of which the second is for a target with packets
void parser_emit_line(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (!parser->rule->platform->target->packet_words && !at_end(parser))
        parse_emitted(parser, "");
    while (!at_end(parser)) {
        Position position = scanner_position(scanner);
        if (scanner_accept(scanner, "{"))
            open_packet(parser, position);
        else if (scanner_accept(scanner, "}"))
            close_packet(parser, position);
        else if (!scanner_accept(scanner, ";"))
            parse_emitted(parser, "{};");
    }
}
