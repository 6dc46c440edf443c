#pragma once

#include <algorithm>
#include <vector>

#include <doctest/doctest.h>

#include <gramsmith/experiments/data/synthetic.hpp>
#include <gramsmith/gramsmith.hpp>

namespace gramsmith::test {

/// The variables that the manual's examples take as given.
struct DocsExample {
  detail::Blobs data = detail::blobs(45, 3, 3.0, 0);
  arma::mat features = data.features;
  std::vector<int> labels = data.some_labels();
  // NOLINTNEXTLINE(readability-identifier-naming): as in the formulas.
  arma::mat W = normalize_symmetric(KnnAffinity{}.from_features(features));
};

}  // namespace gramsmith::test
