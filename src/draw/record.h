/* Turns draws and dispatches into a script's commands, with their uniforms and bindings. */
#pragma once

#include "draw/uniforms.h"

void smd_record_begin(smd_recorder *recorder);
/* The built-in uniforms must stay as they are until the next segment. */
bool smd_record_segment(smd_recorder *recorder, const smd_segment *segment, const smd_params *camera_params);
/* Draws one pass of one item, of plain items in turn, or of a batch, at once if the program allows. */
void smd_record_step(smd_recorder *recorder, smd_technique *technique, smd_step *step,
                     const smd_sort_key *const *items, size_t count);
/* Whether a step would draw nothing, for want of additive lights. */
bool smd_record_is_idle(const smd_recorder *recorder, smd_technique *technique, smd_step *step);
void smd_record_dispatch(smd_recorder *recorder, const smd_dispatch *dispatch);
void smd_record_free(smd_recorder *recorder);
