#pragma once

// The whole library. Included as <gramsmith/gramsmith.hpp>. CMake writes built_ins.hpp, which has
// every set, objective and published method.
#include <gramsmith/built_ins.hpp>
#include <gramsmith/framework/base/errors.hpp>
#include <gramsmith/framework/expressions/composition.hpp>
#include <gramsmith/framework/graphs/direction.hpp>
#include <gramsmith/framework/graphs/labels.hpp>
#include <gramsmith/framework/laws/laws.hpp>
#include <gramsmith/learners/affinities/adaptive_affinity.hpp>
#include <gramsmith/learners/affinities/affinity.hpp>
#include <gramsmith/learners/affinities/kernel_bank.hpp>
#include <gramsmith/learners/affinities/neighbor_list.hpp>
#include <gramsmith/learners/affinities/preprocessing.hpp>
#include <gramsmith/learners/classification/predictor.hpp>
#include <gramsmith/learners/classification/propagation.hpp>
#include <gramsmith/learners/clustering/cluster_count.hpp>
#include <gramsmith/learners/clustering/kmeans.hpp>
#include <gramsmith/learners/clustering/ncut.hpp>
#include <gramsmith/learners/fusion/pair_guidance.hpp>
#include <gramsmith/learners/fusion/view_fusion.hpp>
#include <gramsmith/learners/fusion/view_predictor.hpp>
#include <gramsmith/solvers/expressions/model.hpp>
#include <gramsmith/solvers/forge.hpp>
