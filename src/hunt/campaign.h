// What the batches of a campaign share. A worker sees it as it was at the start of its round, but for the causes.
#pragma once

#include "hunt/bulletin.h"
#include "hunt/hunt.h"
#include "hunt/recipes.h"
#include "hunt/settings.h"
#include "hunt/shapes.h"
#include "reduce/finding.h"

// A file of the user's, whose functions are mutated.
typedef struct {
    const char *path;
    Text bytes;
} SeedFile;

// A function that made llc emit an instruction that it had not before.
typedef struct {
    const char *definition;
    size_t processor;
} Novelty;

typedef struct {
    const HuntOptions *options;
    Checker checker;
    Compiler compiler;
    HuntSettings settings;
    RecipeList recipes;
    Shapes shapes;
    VECTOR(SeedFile) seeds;
    double deadline;

    Map instructions; // Those that were seen.
    VECTOR(Novelty) novelties;
    json_t *causes;    // A result for each, the baseline's among them.
    Bulletin bulletin; // The findings of this round.
} Campaign;

// The functions of one run of llc.
typedef struct {
    Compiler compiler;
    size_t processor;
    OutlineList functions;
    bool has_own_context;
} Sample;

// It depends only on the seed, the batch's number, the user's files and the novelties.
Sample campaign_sample(Arena *arena, Campaign *campaign, uint64_t batch, size_t size);
// Makes, checks and reduces one batch. The answer has "counts" by verdict, "digest", "novelties", each with
// "instructions" and perhaps "definition" and "processor", and "findings", which are results with a "cause". One whose
// cause the caller knows has little else. If wrong functions gave no finding, "unexplained" has their "occurrences" and
// their "batch".
json_t *campaign_run_batch(Campaign *campaign, uint64_t number, size_t size);
