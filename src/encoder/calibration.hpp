#pragma once

#include "encoder/models.hpp"

// Every number that depends on how a model spreads its vectors. A cosine of 0.8 means "unrelated" to granite
// and "much the same" to MiniLM, so nothing outside this file compares a cosine with a constant.
//
// A model in a folder gets the calibration of the model whose architecture it shares. docs/evaluation.md says
// how to measure each number: `./dev eval fit-gate` for the gate, and `./dev eval fit-scale` for the rest.
namespace bellek::encoder {

// The weights of recall::GateInputs, on the scale of log odds.
struct GateWeights {
  float meaning;
  float words;
  float topicality;
  float unknown_name;
  float store_size;  // more notes give more chances of a false match
  float needed;
};

struct Calibration {
  GateWeights gate;
  float usual_deviation;   // of one query's cosines across notes
  float same_subject;      // chunks this near are about one thing
  float restatement;       // a claim this near to a note says what it says
  float restatement_step;  // how much less near a claim may be that only resembles the note
};

inline constexpr Calibration k_granite_calibration{
    {47, 8.25F, 9.1F, 1.3F, 0.45F, 36.005F}, 0.027F, 0.85F, 0.9F, 0.045F};
inline constexpr Calibration k_minilm_calibration{
    {12, 7.2F, 7.2F, 0.4F, 0.24F, 12.215F}, 0.09F, 0.55F, 0.75F, 0.15F};
// For a note that has no vectors.
inline constexpr GateWeights k_gate_without_model{0, 11.3F, 4.9F, 0.8F, 0.08F, 9.99F};

// It has no default, so the compiler names this place when a family is added.
constexpr const Calibration& calibration_of(Family family) {
  switch (family) {
    case Family::granite:
      return k_granite_calibration;
    case Family::minilm:
      return k_minilm_calibration;
  }
  __builtin_unreachable();
}

}  // namespace bellek::encoder
