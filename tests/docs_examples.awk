# Turns the C++ blocks of Markdown files into a test source. A block that begins with `struct`
# declares; any other becomes a test case, and its asserts become checks.
BEGIN {
  print "#include \"support/docs_example.hpp\""
  print "using namespace gramsmith;"
}
/^```cpp$/ { inside = 1; opened = 0; next }
inside && /^```$/ { inside = 0; if (is_test) print "}"; next }
# The aliases that a page quotes must be the library's.
inside && /^using (NLK|NLKSemi|BBS|SMKL|CLR) +=/ {
  sub(/^using /, "static_assert(std::same_as<"); sub(/=/, ","); sub(/;.*/, ">);")
}
inside && !opened {
  opened = 1
  is_test = $1 != "struct"
  if (is_test) printf "TEST_CASE_FIXTURE(test::DocsExample, \"%s:%d\") {\n", FILENAME, FNR
  printf "#line %d \"%s\"\n", FNR, FILENAME
}
inside { sub(/^ *assert\(/, "CHECK("); print }
