#include <cmath>

#include <gramsmith/experiments/study/dispatcher.hpp>

namespace gramsmith::detail {

Dispatcher::Dispatcher(const StudyPlan& plan, const std::vector<Record>& records)
    : plan_(plan), groups_(plan.solves.size()), costs_(plan.jobs.size()) {
  std::vector<bool> counted(plan.solves.size());
  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    if (!records[job].rows.empty() && !records[job].failed()) {
      continue;
    }
    group_of(job).jobs.push_back(job);
    ++jobs_left_;
    // A rough guess: a solve costs as much as a hundred trials, and both grow a little slower than
    // n³.
    const Cell& cell = plan.cells[plan.jobs[job].cell];
    const double solves = (cell.per_split ? 1.0 : 0.0) + (counted[cell.solve] ? 0.0 : 1.0);
    counted[cell.solve] = true;
    group_of(job).solves += cell.per_split ? 1 : 0;
    costs_[job] = (0.01 + solves) * std::pow(plan.data_of(cell).points(), 2.5);
    cost_left_ += costs_[job];
  }
}

Dispatcher::Group& Dispatcher::group_of(std::size_t job) {
  std::size_t first = plan_.cells[plan_.jobs[job].cell].solve;
  while (const auto before = plan_.solves[first].start) {
    first = *before;
  }
  return groups_[first];
}

// Another rank would have to solve again, which pays only where each split needs a solve anyway.
Dispatcher::Group* Dispatcher::group_to_join(int rank) {
  Group* best = nullptr;
  for (Group& group : groups_) {
    if (!group.jobs.empty() && (best == nullptr || group.jobs.size() > best->jobs.size()) &&
        (std::ranges::count(group.ranks, rank) > 0 || group.solves > 0)) {
      best = &group;
    }
  }
  return best;
}

std::optional<std::size_t> Dispatcher::next(int rank, std::optional<std::size_t> last) {
  Group* group = last ? &group_of(*last) : nullptr;
  if (group == nullptr || group->jobs.empty()) {
    while (first_unstarted_ < groups_.size() && groups_[first_unstarted_].jobs.empty()) {
      ++first_unstarted_;
    }
    group = first_unstarted_ < groups_.size() ? &groups_[first_unstarted_++] : group_to_join(rank);
    if (group == nullptr) {
      return std::nullopt;
    }
    group->ranks.push_back(rank);
  }
  const std::size_t job = group->jobs.front();
  group->jobs.pop_front();
  group->solves -= plan_.cells[plan_.jobs[job].cell].per_split ? 1 : 0;
  return job;
}

void Dispatcher::mark_done(std::size_t job) {
  cost_done_ += costs_[job];
  cost_left_ -= costs_[job];
  --jobs_left_;
}

StudyProgress Dispatcher::progress(double seconds) const {
  const std::size_t rows = plan_.design.learners.size();
  StudyProgress now{(plan_.jobs.size() - jobs_left_) * rows, plan_.jobs.size() * rows, seconds};
  if (cost_done_ > 0.0) {
    now.seconds_left = jobs_left_ == 0 ? 0.0 : seconds * std::max(cost_left_, 0.0) / cost_done_;
  }
  return now;
}

}  // namespace gramsmith::detail
