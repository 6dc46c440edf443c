#include <algorithm>

#include <gramsmith/experiments/files/binary/mat_integrity.hpp>
#include <gramsmith/experiments/files/binary/mat_source.hpp>

namespace gramsmith::detail {
namespace {

/// The first problem that matio logged. It may still hand back a variable that is partly filled.
std::string& matio_complaint() {
  thread_local std::string first;
  return first;
}

class Mat5Source final : public MatSource {
 public:
  explicit Mat5Source(const Path& path) {
    // Newer versions of matio pass a const message.
    Mat_LogInitFunc("gramsmith", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_WARNING && matio_complaint().empty()) {
        matio_complaint() = message;
      }
    });
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) {
      reject("is not a MAT file; from MATLAB or Octave, save it with -v7");
    }
    if (Mat_GetVersion(file_.get()) == MAT_FT_MAT5) {
      objects_ = scan_variables(path);
    }
  }

  [[nodiscard]] std::vector<MatOutline> outlines() const override {
    std::vector<MatOutline> all;
    Mat_Rewind(file_.get());
    while (MatVariable variable{Mat_VarReadNextInfo(file_.get())}) {
      // The objects' contents come last, in a variable without a name.
      if (variable->name != nullptr && *variable->name != '\0' &&
          std::ranges::count(objects_, variable->name, &MatObject::name) == 0) {
        std::string name = variable->name;
        const bool is_object = variable->class_type == MAT_C_OBJECT;
        all.push_back({std::move(name), std::move(variable), is_object ? "object" : ""});
      }
    }
    for (const auto& [name, object_class] : objects_) {
      all.push_back({name, nullptr, object_class});
    }
    return all;
  }

  [[nodiscard]] MatVariable load(const std::string& name) const override {
    const auto read = [&](auto reader) {
      matio_complaint().clear();
      MatVariable variable{reader(file_.get(), name.c_str())};
      if (!variable || !matio_complaint().empty() ||
          shape_of(variable.get()) == Listing::Shape::unreadable) {
        reject("is damaged: '", name, "' cannot be read. ", matio_complaint());
      }
      return variable;
    };
    const MatVariable outline = read(Mat_VarReadInfo);
    require_storable(*outline);
    for (std::size_t index = 0;
         outline->class_type == MAT_C_CELL && index < outline->dims[0] * outline->dims[1];
         ++index) {
      const matvar_t* cell = cell_at(*outline, index);
      if (cell == nullptr) {
        break;
      }
      if (shape_of(cell) != Listing::Shape::unreadable && cell->dims[0] > 0 && cell->dims[1] > 0) {
        require_storable(*cell);
      }
    }
    return read(Mat_VarRead);
  }

 private:
  struct Close {
    void operator()(mat_t* file) const { Mat_Close(file); }
  };

  std::unique_ptr<mat_t, Close> file_;
  std::vector<MatObject> objects_;
};

}  // namespace

std::unique_ptr<MatSource> open_mat5(const Path& path) {
  return std::make_unique<Mat5Source>(path);
}

}  // namespace gramsmith::detail
