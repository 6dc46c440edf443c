#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include <gramsmith/experiments/trials/dice.hpp>
#include <gramsmith/experiments/trials/splits.hpp>
#include <gramsmith/framework/base/text.hpp>

namespace gramsmith::detail {
namespace {

constexpr std::size_t fold_count = 3;

using Points = std::vector<arma::uword>;

/// The points of each class in random order, and last those without one.
std::vector<Points> shuffled_classes(const Labels& labels, Dice dice) {
  std::vector<Points> members(labels.class_names().size() + 1);
  for (std::size_t point = 0; point < labels.size(); ++point) {
    members[labels[point].value_or(members.size() - 1)].push_back(point);
  }
  for (Points& points : members) {
    dice.shuffle(points);
  }
  return members;
}

Texts texts_of(const Labels& labels) {
  Texts texts(labels.size(), "?");
  for (std::size_t point = 0; point < labels.size(); ++point) {
    if (const auto label = labels[point]) {
      texts[point] = labels.class_names()[*label];
    }
  }
  return texts;
}

}  // namespace

std::uint32_t trial_seed(std::uint64_t study_seed, std::size_t trial) {
  std::seed_seq sequence{study_seed, study_seed >> 32U, std::uint64_t{trial}};
  std::array<std::uint32_t, 1> seed{};
  sequence.generate(seed.begin(), seed.end());
  return seed[0];
}

Labels stratified_split(const Labels& truth, double amount, std::uint32_t seed) {
  const std::vector<Points> members = shuffled_classes(truth, {seed, Drawn::split});
  Texts known(truth.size(), "?");
  for (std::size_t label = 0; label + 1 < members.size(); ++label) {
    const auto size = static_cast<double>(members[label].size());
    const double wanted = amount < 1.0 ? std::round(amount * size) : amount;
    const double kept = std::min(std::max(std::min(wanted, size - 1), 1.0), size);
    for (std::size_t place = 0; place < static_cast<std::size_t>(kept); ++place) {
      known[members[label][place]] = truth.class_names()[label];
    }
  }
  return Labels(known);
}

Labels with_wrong_labels(const Labels& known, double share, std::uint32_t seed) {
  std::vector<std::pair<std::size_t, arma::uword>> labelled;
  for (std::size_t point = 0; point < known.size(); ++point) {
    if (const auto label = known[point]) {
      labelled.emplace_back(point, *label);
    }
  }
  Dice dice(seed, Drawn::wrong_labels);
  dice.shuffle(labelled);
  labelled.resize(std::lround(share * static_cast<double>(labelled.size())));
  const Texts& classes = known.class_names();
  Texts texts = texts_of(known);
  for (const auto& [point, label] : labelled) {
    texts[point] = classes[(label + 1 + dice.below(classes.size() - 1)) % classes.size()];
  }
  return Labels(texts);
}

std::vector<Labels> folds_of(const Labels& known, std::uint32_t seed) {
  std::vector<Points> members = shuffled_classes(known, {seed, Drawn::folds});
  members.pop_back();
  std::erase_if(members, [](const Points& points) { return points.size() < 2; });
  std::vector<Texts> folds(fold_count, texts_of(known));
  std::size_t hidden = 0;
  for (const Points& points : members) {
    for (const arma::uword point : points) {
      folds[hidden++ % fold_count][point] = "?";
    }
  }
  folds.resize(std::min(hidden, fold_count));
  return {folds.begin(), folds.end()};
}

arma::uvec stratified_sample(const Labels& truth, double share, std::uint32_t seed) {
  Points kept;
  for (Points& points : shuffled_classes(truth, {seed, Drawn::subsample})) {
    const auto size = static_cast<double>(points.size());
    points.resize(std::lround(std::min(std::max(share * size, 2.0), size)));
    kept.insert(kept.end(), points.begin(), points.end());
  }
  return arma::sort(arma::uvec(kept));
}

}  // namespace gramsmith::detail
