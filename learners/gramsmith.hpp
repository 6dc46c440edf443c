#pragma once

// The whole library. Included as <gramsmith/gramsmith.hpp>.
#include <gramsmith/framework/composition.hpp>
#include <gramsmith/framework/errors.hpp>
#include <gramsmith/framework/labels.hpp>
#include <gramsmith/learners/affinity.hpp>
#include <gramsmith/learners/bbs.hpp>
#include <gramsmith/learners/kernel_bank.hpp>
#include <gramsmith/learners/kmeans.hpp>
#include <gramsmith/learners/ncut.hpp>
#include <gramsmith/learners/nlk.hpp>
#include <gramsmith/learners/preprocessing.hpp>
#include <gramsmith/learners/propagation.hpp>
#include <gramsmith/learners/smkl.hpp>
#include <gramsmith/solvers/forge.hpp>
