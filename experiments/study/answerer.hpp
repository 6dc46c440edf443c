#pragma once

#include <optional>
#include <vector>

#include <gramsmith/experiments/study/solution_cache.hpp>
#include <gramsmith/learners/classification/classifier.hpp>
#include <gramsmith/learners/clustering/spectral_cut.hpp>

namespace gramsmith::detail {

/// Clusters or classes. A point without one is unassigned or unreached.
struct TrialAnswer {
  Labels labels;
  Texts messages{};
};

/// What a method found, made ready to answer the trials that share it.
class Answerer {
 public:
  /// The learners answer from its graph.
  Answerer(const Design& design, const MethodSpec& method, const Solution& solution,
           const Settings& settings);

  /// It is the answer of every learner.
  explicit Answerer(Labels answer) : given_(std::move(answer)) {}

  /// Without known labels it clusters.
  TrialAnswer answer(std::size_t learner, const std::optional<Labels>& known, std::uint32_t seed);

 private:
  std::optional<Labels> given_;
  std::size_t restarts_ = 0;
  Texts messages_;
  std::vector<SpectralCut> cuts_;
  std::vector<Classifier> classifiers_;
};

}  // namespace gramsmith::detail
