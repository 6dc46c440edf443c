#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace gramsmith::detail {

/// Each has random numbers of its own, so that one amount's sweep leaves the other draws alone.
enum class Drawn : unsigned char {
  split,
  subsample,
  feature_noise,
  added_edges,
  added_weights,
  dropped_edges,
  wrong_labels,
  pairs,
  noise_views,
  folds
};

/// Random numbers that are the same with every standard library.
class Dice {
 public:
  Dice(std::uint32_t seed, Drawn what)
      : engine_((static_cast<std::uint64_t>(what) << 32U) | seed) {}

  std::size_t below(std::size_t count) {
    return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(engine_);
  }

  double normal() { return boost::random::normal_distribution<double>()(engine_); }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t place = 0; place < items.size(); ++place) {
      std::swap(items[place], items[place + below(items.size() - place)]);
    }
  }

 private:
  boost::random::mt19937_64 engine_;
};

}  // namespace gramsmith::detail
