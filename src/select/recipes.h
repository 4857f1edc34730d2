// What the selector needs to know of a target beyond its rules, from specs/select/TARGET.xml: the code for copies,
// spills, frames, branches, calls and symbols.
#pragma once

#include "machine/effects.h"
#include "prove/platform.h"
#include "rules/substitute.h"

typedef enum {
    RECIPE_COPY,
    RECIPE_TO_PREDICATE,
    RECIPE_FROM_PREDICATE,
    RECIPE_SPILL,
    RECIPE_RELOAD,
    RECIPE_PUSH,
    RECIPE_POP,
    RECIPE_ENTER,
    RECIPE_EXIT,
    RECIPE_GROW,
    RECIPE_SHRINK,
    RECIPE_JUMP,
    RECIPE_IF,
    RECIPE_UNLESS,
    RECIPE_DISPATCH,
    RECIPE_CALL,
    RECIPE_TAIL,
    RECIPE_LEAVE,
    RECIPE_RETURN,
    RECIPE_TRAP,
    RECIPE_BREAKPOINT,
    RECIPE_TRANSFER,
    RECIPE_NEAR,
    RECIPE_LITERAL,
    RECIPE_GLOBAL,
    RECIPE_ADDRESS,
    RECIPE_PREAMBLE,
    RECIPE_PAIR,
    RECIPE_FOLD,
    RECIPE_COUNT,
} RecipeKind;

typedef struct {
    StringList classes; // The register classes or the condition that it is for.
    StringList lines;
    StringList like; // For each line with a symbol or a label, one without that uses the same registers.
    StringList exceptions;
    StringList temps; // The classes of %t0, %t1 and so on.
    const char *match;
    const char *when;
    const char *datum;   // A directive that goes after the function, at the label `${datum}`. Or NULL.
    const char *returns; // How a pop or an exit also returns, or NULL.
    const char *keeps;   // The register that an `enter` makes the frame pointer.
    unsigned reach;      // Of a near symbol or an `enter`, in bytes.
    unsigned bytes;      // That a transfer or a predicate's recipe moves, or an `enter` pushes.
    bool is_list;        // One line takes several registers.
    bool is_aligned;     // A transfer needs its natural alignment.
} Recipe;

typedef VECTOR(Recipe) RecipeList;

// A target with one set of features.
typedef struct {
    Arena *arena; // Outlasts the functions that are compiled with it.
    const Platform *platform;
    const Target *target;
    FeatureSet features;
    const char *comment;
    const char *plain_address;        // The operand that an address recipe replaces, with `%` for the register.
    RecipeList recipes[RECIPE_COUNT]; // Those that the features allow, best first.
    Map effects;                      // From a line and its operands' classes to its Effects.
} TargetInfo;

TargetInfo *target_info_load(Arena *arena, const Platform *platform, FeatureSet features);

// The first recipe of the kind after `previous` that lists the class, or NULL. With no class, any will do.
const Recipe *target_info_recipe(const TargetInfo *machine, RecipeKind kind, const char *class, const Recipe *previous);
// The text with `${name}` replaced by the value, also in arithmetic.
const char *recipe_fill(Arena *arena, const char *text, const char *name, const char *value);
const char *recipe_fill_all(Arena *arena, const char *text, Substitution values);

// How the class holds a value of the shape, with adjacent lanes or as a predicate. With no class, the usual one. NULL
// if there is none that the machine can copy.
const Representation *target_info_home(const TargetInfo *machine, Shape shape, const RegisterClass *class);
const RegisterClass *target_info_pointer_class(const TargetInfo *machine);
// The cells at which a register of the class can start, without those that are reserved.
uint64_t target_info_starts(const TargetInfo *machine, const RegisterClass *class);
// The cells of the file that a function must give back as it found them. The link register is among them.
uint64_t target_info_preserved(const TargetInfo *machine, const RegisterFile *file);

// As effects_analyse, but each line is run only once.
const Effects *target_info_effects(TargetInfo *machine, const char *line, const NamedRegister *operands, size_t count);
