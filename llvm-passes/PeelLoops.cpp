// Unrolling leaves a restart on the way into a loop, and one on the way out, since the planner
// cannot tell which turn will be the last. But many loops take the same few turns in every run.
// Those can follow the loop's entry in a row, and the last can fall into what comes next:
//
//     P: P -> L                  P: P L L L -> X
//     L: L -> L, X       =>      L: L -> L, X
//
// Each copy keeps its test, so any other number of turns is right too. A profile gives only the
// mean number, which is taken to be exact if it is whole.

#include "PeelLoops.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <optional>

using namespace llvm;

namespace seal {
namespace {

constexpr unsigned MostTurns = 32, MostBlocks = 32;
/// A mean this near to a whole number is that number, but for a few odd runs.
constexpr double NearlyWhole = 0.012;
/// The chance that a test goes the other way than it is counted to.
constexpr double Surprise = 0.005;

struct Loop {
  unsigned Entry;
  double Runs;
  Trace Round;        ///< The likeliest way round, from the header.
  unsigned Bytes = 0; ///< Of that.
  unsigned Test = 0;  ///< The place in it of the block that leaves most often.
  unsigned Turns = 0;
  double Worth = 0; ///< The restarts that peeling saves, in those that its bytes should save.
};

/// The loop that this block goes into, if its turns are counted.
std::optional<Loop> findLoop(ArrayRef<PlanBlock> Blocks, unsigned Entry) {
  const PlanBlock &From = Blocks[Entry];
  const unsigned Header = From.Ways.empty() ? NoBlock : From.Ways[0].To;
  if (Header == NoBlock || Blocks[Header].Loop != Header || From.Loop == Header)
    return std::nullopt;
  Loop Found{Entry, From.Frequency * From.Ways[0].Probability, {}};
  const auto Stays = [&](const PlanEdge &Way) { return Blocks[Way.To].Loop == Header; };
  double Leaves = 1.0 / (MostTurns + 1);
  for (unsigned Block = Header; Found.Round.empty() || Block != Header;) {
    const PlanBlock &Each = Blocks[Block];
    const PlanEdge *On = find_if(Each.Ways, Stays), *Out = find_if_not(Each.Ways, Stays);
    if (On == Each.Ways.end() || !Each.Copyable || Found.Round.size() == MostBlocks)
      return std::nullopt;
    if (Out != Each.Ways.end() && Out->Probability > Leaves) {
      Found.Test = Found.Round.size();
      Leaves = Out->Probability;
    }
    Found.Round.push_back(Block);
    Found.Bytes += Each.Bytes;
    Block = On->To;
  }
  Found.Turns = std::lround(1 / Leaves);
  const bool Counted = std::abs((1 / Leaves) - Found.Turns) <= NearlyWhole;
  return Counted && Found.Turns >= 2 && Found.Turns <= MostTurns ? std::optional(Found)
                                                                 : std::nullopt;
}

/// Against unrolling as far as pays. The cost of a copy is in restarts for each run of the loop.
double worthOfPeeling(double Turns, double CopyCost) {
  const double Copies = std::clamp(std::sqrt(Turns / CopyCost), 1.0, Turns);
  const double Unrolled = (Turns / Copies) + 1 + ((Copies - 1) * CopyCost);
  // To fall into what follows, the last turn needs a copy of that too.
  const double Peeled = (Turns * CopyCost) + std::min(CopyCost, 1.0);
  return (Unrolled - Peeled) / (Turns * CopyCost);
}

void setChance(PlanBlock &Test, unsigned Next, double Stays) {
  for (PlanEdge &Way : Test.Ways)
    Way.Probability = Way.To == Next ? Stays : 1 - Stays;
  if (Test.Ways[0].Probability < Test.Ways[1].Probability)
    std::swap(Test.Ways[0], Test.Ways[1]);
}

void peel(std::vector<PlanBlock> &Blocks, const Loop &Counted) {
  const unsigned Length = Counted.Round.size();
  const unsigned Last = ((Counted.Turns - 1) * Length) + Counted.Test;
  double Flow = Counted.Runs;
  for (unsigned Step = 0; Step <= Last; ++Step) {
    const unsigned Next = Counted.Round[(Step + 1) % Length];
    PlanBlock &Rolled = Blocks[Counted.Round[Step % Length]];
    Rolled.Frequency = std::max(Rolled.Frequency - Flow, Rolled.Frequency * Surprise);
    PlanBlock Copy = Rolled;
    Copy.Pinned = false;
    Copy.Peeled.clear();
    if (Step % Length == Counted.Test)
      setChance(Copy, Next, Step == Last ? Surprise : 1 - Surprise);
    Flow *= Copy.Ways[Copy.Ways[0].To == Next ? 0 : 1].Probability;
    Blocks[Counted.Entry].Peeled.push_back(Blocks.size());
    Blocks.push_back(std::move(Copy));
  }
}

} // namespace

uint64_t peelLoops(std::vector<PlanBlock> &Blocks, const PlanCosts &Costs, double Price) {
  std::vector<Loop> Loops;
  for (unsigned Entry = 0; Entry < Blocks.size(); ++Entry) {
    std::optional<Loop> Found = findLoop(Blocks, Entry);
    if (!Found || Found->Turns * Found->Bytes > Costs.LongestTrace / 2)
      continue;
    Found->Worth =
        worthOfPeeling(Found->Turns, Price * Found->Bytes / (Costs.RestartCycles * Found->Runs));
    if (Found->Worth > 0)
      Loops.push_back(*Found);
  }
  sort(Loops, [](const Loop &A, const Loop &B) {
    return std::pair(-A.Worth, A.Entry) < std::pair(-B.Worth, B.Entry);
  });
  uint64_t Spent = 0;
  for (const Loop &Each : Loops) {
    if (const unsigned Bytes = Each.Turns * Each.Bytes; Spent + Bytes <= Costs.Budget) {
      peel(Blocks, Each);
      Spent += Bytes;
    }
  }
  return Spent;
}

} // namespace seal
