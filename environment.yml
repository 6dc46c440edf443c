# Everything that ./run needs, without root: conda env create --file environment.yml
name: gramsmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - armadillo
  - openblas
  - libblas * *openblas
  - libboost-devel
  - libfaiss * *cpu*
  # The command line
  - pkg-config
  - cli11
  - nlohmann_json
  - libmatio
  - hdf5
  - libzip
  - zlib
  - fast_float
  - tomlplusplus
  - openssl
  - libcurl
  - gnuplot
  # The Python package
  - python >=3.11
  - pip
  - nanobind
  - scikit-build-core
  - numpy
  - scipy
  - scikit-learn >=1.6
  # The tests and benchmarks
  - doctest
  - benchmark
  - pandas
  - networkx
  - anndata
  - cvxpy >=1.9
  - pytest
  - mypy
  - ruff
