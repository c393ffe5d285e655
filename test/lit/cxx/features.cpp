// RUN: %cxx -O2 %s -o %t.plain && seal run --unprotected %t.plain | FileCheck %s
// RUN: %cxx -O0 -fseal=stream %s -o %t && seal run %t | FileCheck %s
// RUN: %cxx -O2 -flto -Wl,--gc-sections,--icf=all -fseal=stream %s -o %t && seal run %t | FileCheck %s
// RUN: seal install %t.plain --scheme line -o %t && seal run %t | FileCheck %s

// CHECK: constructed
// CHECK-NEXT: circle 12.57 1, square 9.00 0
// CHECK-NEXT: unwound, caught: stoi: no conversion
// CHECK-NEXT: unwound, caught: 42
// CHECK-NEXT: a=2 b=1 c=1 from a file
// CHECK-NEXT: destroyed

#include <fstream>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Announcer {
  const char *last;
  ~Announcer() { std::cout << last; }
};

const Announcer global{(std::cout << "constructed\n", "destroyed\n")};

struct Shape {
  virtual ~Shape() = default;
  virtual std::string name() const = 0;
  virtual double area() const = 0;
};

struct Circle : Shape {
  std::string name() const override { return "circle"; }
  double area() const override { return 3.14159 * 4; }
};

struct Square : Shape {
  std::string name() const override { return "square"; }
  double area() const override { return 9; }
};

template <class Thrower> void catch_from(Thrower thrower) {
  try {
    const Announcer local{"unwound, "};
    thrower();
  } catch (const std::exception &error) {
    std::cout << "caught: " << error.what() << '\n';
  } catch (int number) {
    std::cout << "caught: " << number << '\n';
  }
}

} // namespace

int main(int, char **argv) {
  std::vector<std::unique_ptr<Shape>> shapes;
  shapes.push_back(std::make_unique<Circle>());
  shapes.push_back(std::make_unique<Square>());
  for (const auto &shape : shapes)
    std::cout << shape->name() << ' ' << std::fixed << std::setprecision(2) << shape->area() << ' '
              << (dynamic_cast<Circle *>(shape.get()) != nullptr)
              << (shape == shapes[0] ? ", " : "\n");

  catch_from([] { return std::stoi("none"); });
  catch_from([] { throw 42; });

  std::map<std::string, int> counts;
  std::istringstream text("c a b a");
  for (std::string word; text >> word;)
    ++counts[word];
  for (const auto &[word, count] : counts)
    std::cout << word << '=' << count << ' ';

  const std::string path = std::string(argv[0]) + ".txt";
  std::ofstream(path) << "from a file\n";
  std::cout << std::ifstream(path).rdbuf();
}
