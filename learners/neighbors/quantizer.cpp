#include <gramsmith/learners/neighbors/quantizer.hpp>

namespace gramsmith::detail {

// Weak, so that the library links without Faiss.
extern "C" [[gnu::weak]] const Quantizer* gramsmith_faiss_quantizer();

const Quantizer* linked_quantizer() {
  return gramsmith_faiss_quantizer != nullptr ? gramsmith_faiss_quantizer() : nullptr;
}

}  // namespace gramsmith::detail
