// The module half of reader.h.
#include "base/text.h"
#include "llvm/backend.h"
#include "llvm/module.h"
#include "llvm/reading.h"
#include "llvm/version.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

bool reader_is_bitcode(const char *bytes, size_t size) {
    return size >= 4 && (memcmp(bytes, "BC\xc0\xde", 4) == 0 || memcmp(bytes, "\xde\xc0\x17\x0b", 4) == 0);
}

static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    (void)info;
    (void)context;
}

// LLVM's parser drops debugging information that is outdated or broken, but aborts if the rest of the module is broken
// too. So it is told to leave that to drop_bad_debug_info.
static void keep_debug_info(void) {
    static const char *const ARGUMENTS[] = {"isel-verify", "-disable-auto-upgrade-debug-info"};
    static bool is_told = false;
    if (!is_told)
        LLVMParseCommandLineOptions(COUNT_OF(ARGUMENTS), ARGUMENTS, "");
    is_told = true;
}

static void drop_bad_debug_info(LLVMModuleRef module) {
    if (LLVMGetModuleDebugMetadataVersion(module) != LLVMDebugMetadataVersion() ||
        LLVMVerifyModule(module, LLVMReturnStatusAction, NULL))
        LLVMStripModuleDebugInfo(module);
}

// Returns LLVM's complaint, or NULL.
static char *parse(IrModule *module, const char *bytes, size_t size) {
    char *message = NULL;
    keep_debug_info();
    module->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(module->context, ignore_diagnostic, NULL);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, "input");
#if LLVM_VERSION_MAJOR >= 22
    LLVMParseIRInContext2(module->context, buffer, &module->module, &message);
    LLVMDisposeMemoryBuffer(buffer);
#else
    LLVMParseIRInContext(module->context, buffer, &module->module, &message);
#endif
    if (!message)
        drop_bad_debug_info(module->module);
    return message;
}

// A complaint about text reads "input:LINE:COLUMN: error: MESSAGE".
static void report_complaint(const IrModule *module, const char *path, char *complaint, Diagnostics *diagnostics) {
    char *rest = strchr(complaint, ':');
    size_t line = rest ? strtoul(rest + 1, &rest, 10) : 0;
    size_t column = line ? strtoul(rest + 1, NULL, 10) : 0;
    const char *message = module_take_message(module->arena, complaint);
    const Source *source = module->source;
    if (source && line && column && line <= source->line_starts.count) {
        size_t offset = MIN(source->line_starts.items[line - 1] + column - 1, source->length);
        diagnostics_error(diagnostics, (Position){source, offset}, "%s%s", message,
                          version_mismatch(module->arena, source->text));
    } else {
        diagnostics_file_error(diagnostics, path, "LLVM cannot read it: %s", message);
    }
}

// As in llc, only a triple from the command line is normalised.
static const char *choose_triple(const IrModule *module, const char *wanted) {
    const char *own = LLVMGetTarget(module->module);
    if (!wanted && *own)
        return arena_string(module->arena, own, strlen(own));
    return module_take_message(module->arena,
                               wanted ? LLVMNormalizeTargetTriple(wanted) : LLVMGetDefaultTargetTriple());
}

// The alignment of an access that states none comes from the layout, so text is read again, as llc would read it.
static char *supply_layout(IrModule *module) {
    const char *layout = backend_layout(module->arena, module->triple);
    if (!module->source) {
        LLVMSetDataLayout(module->module, layout);
        return NULL;
    }
    const char *text = arena_format(module->arena, "target datalayout = \"%s\" %s", layout, module->source->text);
    reader_close(module);
    return parse(module, text, strlen(text));
}

static bool verify(const IrModule *module, const char *path, Diagnostics *diagnostics) {
    char *complaint = NULL;
    bool is_broken = LLVMVerifyModule(module->module, LLVMReturnStatusAction, &complaint);
    const char *message = module_take_message(module->arena, complaint);
    if (!is_broken)
        return true;
    VECTOR_EACH (function, &module->functions) {
        if (LLVMVerifyFunction(function->value, LLVMReturnStatusAction)) {
            diagnostics_error(diagnostics, function->position, "@%s is not valid IR: %s", function->name, message);
            return false;
        }
    }
    diagnostics_file_error(diagnostics, path, "the module is not valid IR: %s", message);
    return false;
}

IrModule *reader_open(Arena *arena, const char *path, const char *bytes, size_t size, const char *triple,
                      Diagnostics *diagnostics) {
    // LLVM reads on past a NUL, where our text would end.
    if (!reader_is_bitcode(bytes, size) && memchr(bytes, '\0', size)) {
        diagnostics_file_error(diagnostics, path,
                               source_is_wide(bytes, size) ? SOURCE_WIDE_MESSAGE
                                                           : "the file holds NUL bytes, and is not bitcode");
        return NULL;
    }
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    if (!reader_is_bitcode(bytes, size))
        module->source = source_create(arena, path, bytes, size);
    char *complaint =
        module->source ? parse(module, module->source->text, module->source->length) : parse(module, bytes, size);
    if (!complaint) {
        module->triple = choose_triple(module, triple);
        if (!*LLVMGetDataLayoutStr(module->module))
            complaint = supply_layout(module);
        else
            module->has_own_layout = true;
    }
    if (complaint) {
        report_complaint(module, path, complaint, diagnostics);
        reader_close(module);
        return NULL;
    }
    if (!module->source) {
        char *text = LLVMPrintModuleToString(module->module);
        module->source = source_create(arena, path, text, strlen(text));
        module->listing = module->source->text;
        LLVMDisposeMessage(text);
    }
    listing_index(module);
    if (verify(module, path, diagnostics))
        return module;
    reader_close(module);
    return NULL;
}

void reader_close(IrModule *module) {
    LLVMDisposeModule(module->module);
    LLVMContextDispose(module->context);
    module->module = NULL;
}

const char *reader_triple(const IrModule *module) {
    return module->triple;
}

const Source *reader_source(const IrModule *module) {
    return module->source;
}

size_t reader_function_count(const IrModule *module) {
    return module->functions.count;
}

const char *reader_function_name(const IrModule *module, size_t index) {
    return module->functions.items[index].name;
}

Position reader_function_position(const IrModule *module, size_t index) {
    return module->functions.items[index].position;
}

SourceOrigin reader_function_origin(const IrModule *module, size_t index) {
    LLVMValueRef function = module->functions.items[index].value;
    unsigned directory_length = 0;
    unsigned file_length = 0;
    const char *directory = LLVMGetDebugLocDirectory(function, &directory_length);
    const char *file = LLVMGetDebugLocFilename(function, &file_length);
    return (SourceOrigin){arena_string(module->arena, directory_length ? directory : "", directory_length),
                          arena_string(module->arena, file_length ? file : "", file_length),
                          file_length ? LLVMGetDebugLocLine(function) : 0};
}
