// A function becomes a set of traces. Entering a trace costs a restart, and going on within it does
// not. A trace that ends by going to another can end in a copy of that one instead, which saves a
// restart each time. That one step is tail duplication, peeling and, when a trace goes to itself,
// unrolling:
//
//     A: A B -> J       A: A B J K         L: L M -> L       L: L M L M -> L
//     J: J K       =>   J: J K                          =>
//
//  1. Begin with traces that copy nothing, but for the loops that PeelLoops.cpp chooses.
//  2. From the blocks' frequencies, estimate how often each trace is entered.
//  3. Make the extensions that save the most cycles for a byte, and go back to 2 with a lower bar,
//     until the bar meets the price or the budget is spent. A trace that an extension leaves cold
//     gives its own copies back.
//  4. A trace that only one other's end goes to is joined to that end.
//
// The rounds, and the work for one trace in a round, are bounded, so the time is linear.

#include "TracePlan.h"

#include "PeelLoops.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

#include <limits>
#include <optional>

using namespace llvm;

namespace seal {
namespace {

constexpr unsigned MostRounds = 64, SweepsPerRound = 4, LongestCopy = 256;
constexpr double NearlyAsMuch = 0.7;
// Keeps the sums for an endless loop finite.
constexpr double Certain = 1 - 1e-7;

class Planner {
public:
  Planner(ArrayRef<PlanBlock> Blocks, const PlanCosts &Costs)
      : Blocks(Blocks), Costs(Costs), Heads(Blocks.size()) {}

  /// Returns what a byte came to cost.
  double grow() {
    beginTraces();
    survey();
    const int64_t Limit = Bytes + static_cast<int64_t>(Costs.Budget);
    double Bar = std::numeric_limits<double>::max();
    double Paid = 0; // by when the budget is nearly spent; what is left then goes to scraps
    for (unsigned Round = 0; Round < MostRounds && extendTraces(Bar, Limit - Bytes); ++Round) {
      survey();
      if (Paid == 0 && Limit - Bytes <= static_cast<int64_t>(Costs.Budget / 8))
        Paid = Bar;
    }
    return std::max(Paid, Costs.Price);
  }

  // Traces keep the order that LLVM gave their first blocks, which has cold code out of the way.
  std::vector<Trace> layOut() const {
    BitVector Follows(Blocks.size()), Placed(Blocks.size());
    for (const unsigned First : Live)
      if (const PlanEdge *Way = freeWay(First))
        Follows.set(Way->To);

    std::vector<Trace> Traces;
    const auto PlaceFrom = [&](unsigned First) {
      for (bool Joined = false; Heads[First].References != 0 && !Placed[First];) {
        Placed.set(First);
        (Joined ? Traces.back() : Traces.emplace_back()).append(Heads[First].Path);
        const PlanEdge *Way = freeWay(First);
        if (Way == nullptr)
          break;
        First = Way->To;
        Joined = Heads[First].References == 1;
      }
    };
    for (unsigned First = 0; First < Blocks.size(); ++First)
      if (First == 0 || !Follows[First])
        PlaceFrom(First);
    // What is left goes round in circles, each of which has a trace that is entered from outside.
    for (unsigned First = 0; First < Blocks.size(); ++First)
      if (Heads[First].References > 1)
        PlaceFrom(First);
    return Traces;
  }

private:
  /// What is known of the trace that begins with a block.
  struct Head {
    Trace Path;                    ///< Empty if there is no such trace.
    unsigned References = 0;       ///< Branches to it, its own included.
    unsigned CallBefore = NoBlock; ///< The trace whose last call returns straight into this one.
    int64_t Bytes = 0;             ///< Without the jump at its end.
    double Entries = 0;            ///< In one call of the function.
    double Reach = 1;              ///< The chance of getting from its first block to its last.
  };

  struct Extension {
    unsigned Of, By, Length;
    double Gain;
    int64_t Bytes;
    unsigned Kept = NoBlock; ///< The length to which the other trace is cut back, if it is.

    double worth() const { return Gain / std::max(static_cast<double>(Bytes), 1e-3); }
  };

  double chance(unsigned From, unsigned To) const {
    const auto &Ways = Blocks[From].Ways;
    return Certain * (Ways[0].To == Blocks[To].Original ? Ways[0] : Ways[1]).Probability;
  }

  /// Visits each way out of a trace, with its chance for one entry.
  template <class Visit> void forEachExit(const Trace &Path, Visit Exit) const {
    double Reach = 1;
    for (const auto [Index, Block] : enumerate(Path)) {
      const unsigned Next = Index + 1 < Path.size() ? Path[Index + 1] : NoBlock;
      for (const PlanEdge &Way : Blocks[Block].Ways)
        if (Next == NoBlock || Way.To != Blocks[Next].Original)
          Exit(Way.To, Reach * Way.Probability);
      for (const PlanEdge &Other : Blocks[Block].Others)
        Exit(Other.To, Reach * Other.Probability);
      if (Next != NoBlock)
        Reach *= chance(Block, Next);
    }
  }

  void beginTraces() {
    std::vector<unsigned> Predecessors(Blocks.size());
    for (const PlanBlock &Block : Blocks)
      for (const PlanEdge &Way : Block.Ways)
        ++Predecessors[Way.To];
    const auto Follower = [&](unsigned Block) {
      const unsigned Next = Blocks[Block].Ways.empty() ? NoBlock : Blocks[Block].Ways[0].To;
      return Next != NoBlock && Predecessors[Next] == 1 && !Blocks[Next].Pinned ? Next : NoBlock;
    };
    BitVector Follows(Blocks.size());
    for (unsigned Block = 0; Block < Blocks.size(); ++Block)
      if (Follower(Block) != NoBlock)
        Follows.set(Follower(Block));
    for (unsigned First = 0; First < Blocks.size(); ++First) {
      Heads[First].Entries = Blocks[First].Frequency;
      for (unsigned Block = First; !Follows[First] && Block != NoBlock; Block = Follower(Block)) {
        Heads[First].Path.push_back(Block);
        Heads[First].Path.append(Blocks[Block].Peeled);
      }
    }
  }

  // Finds the traces that are still reached, and counts the branches to each.
  void findLive() {
    Live.clear();
    for (unsigned Block = 0; Block < Blocks.size(); ++Block) {
      Heads[Block].References = Blocks[Block].Pinned ? 2 : 0;
      Heads[Block].CallBefore = NoBlock;
      if (Blocks[Block].Pinned)
        Live.push_back(Block);
    }
    for (size_t Done = 0; Done < Live.size(); ++Done) {
      forEachExit(Heads[Live[Done]].Path, [&](unsigned To, double) {
        if (Heads[To].References++ == 0)
          Live.push_back(To);
      });
    }
  }

  // A block runs as often as ever, either at the head of its trace or inside others. Sharing its
  // frequency out in that ratio converges much faster than following the flow round its loops.
  void estimateEntries() {
    std::vector<double> AtHead(Blocks.size()), Inside(Blocks.size());
    for (unsigned Sweep = 0; Sweep < SweepsPerRound; ++Sweep) {
      fill(AtHead, 0);
      fill(Inside, 0);
      AtHead[0] = Blocks[0].Frequency;
      for (const unsigned First : Live) {
        const Head &Each = Heads[First];
        forEachExit(Each.Path,
                    [&](unsigned To, double Chance) { AtHead[To] += Each.Entries * Chance; });
        double Flow = Each.Entries;
        for (const auto [From, To] : zip(Each.Path, drop_begin(Each.Path)))
          Inside[To] += Flow *= chance(From, To);
      }
      for (const unsigned First : Live)
        if (const double Total = AtHead[First] + Inside[First]; Total > 0)
          Heads[First].Entries = Blocks[First].Frequency * AtHead[First] / Total;
    }
  }

  void survey() {
    findLive();
    estimateEntries();
    Bytes = 0;
    for (const unsigned First : Live) {
      Head &Each = Heads[First];
      Each.Bytes = Blocks[First].Bytes;
      Each.Reach = 1;
      for (const auto [From, To] : zip(Each.Path, drop_begin(Each.Path))) {
        Each.Bytes += Blocks[To].Bytes;
        Each.Reach *= chance(From, To);
      }
      if (const PlanBlock &Last = lastOf(First); Last.EndsAtRestart && Last.Ways.size() == 1) {
        unsigned &Rival = Heads[Last.Ways[0].To].CallBefore;
        if (Last.Ways[0].To != First && (Rival == NoBlock || endFlow(Rival) < endFlow(First)))
          Rival = First;
      }
    }
    for (const unsigned First : Live)
      Bytes += Heads[First].Bytes + jumpBytes(First);
  }

  const PlanBlock &lastOf(unsigned First) const { return Blocks[Heads[First].Path.back()]; }
  double endFlow(unsigned First) const { return Heads[First].Entries * Heads[First].Reach; }

  /// The way from a trace's end that costs nothing as things stand, if there is one.
  const PlanEdge *freeWay(unsigned First) const {
    for (const PlanEdge &Way : lastOf(First).Ways)
      if (Heads[Way.To].References == 1 || Heads[Way.To].CallBefore == First)
        return &Way;
    return nullptr;
  }

  int64_t jumpBytes(unsigned First) const {
    return lastOf(First).Ways.empty() || freeWay(First) != nullptr ? 0 : Costs.JumpBytes;
  }

  /// The cycles for leaving by a block's end when no way is free. A jump takes the unlikelier way.
  double leavingCycles(const PlanBlock &Last) const {
    return Last.Ways.empty()
               ? 0
               : Costs.RestartCycles + Costs.JumpCycles * Last.Ways.back().Probability;
  }

  /// What a trace's end saves, each time, if it falls into this way.
  double fallingSaves(const PlanBlock &Last, const PlanEdge &Way) const {
    return Costs.RestartCycles * Way.Probability + Costs.JumpCycles * Last.Ways.back().Probability;
  }

  double freeWaySaves(unsigned First) const {
    const PlanEdge *Way = freeWay(First);
    return Way != nullptr ? endFlow(First) * fallingSaves(lastOf(First), *Way) : 0;
  }

  /// Offers each useful start of the trace that a way leads to, up to the whole of it.
  template <class Offer>
  void forEachExtension(unsigned Of, const PlanEdge &Way, Offer Consider) const {
    const Head &Copied = Heads[Way.To];
    const double Flow = endFlow(Of) * Way.Probability;
    const double Saved = endFlow(Of) * fallingSaves(lastOf(Of), Way);
    const unsigned Whole = Copied.Path.size();
    if (Copied.References == 1) { // a move; one along the unlikelier way would bar better ones
      if (&Way == lastOf(Of).Ways.begin())
        Consider({Of, Way.To, Whole, Saved, 0});
      return;
    }

    const double Round = Copied.Reach * Way.Probability * Certain; // of a trace that goes to itself
    double Reach = 1;
    int64_t Added = Costs.JumpBytes - jumpBytes(Of);
    for (unsigned Length = 1; Length <= std::min(Whole, LongestCopy); ++Length) {
      const unsigned Block = Copied.Path[Length - 1];
      Added += Blocks[Block].Bytes;
      if (!Blocks[Block].Copyable || Heads[Of].Bytes + Added > Costs.LongestTrace)
        return;
      const unsigned Next = Length < Whole ? Copied.Path[Length] : Way.To;
      Extension Candidate{Of, Way.To, Length, Saved - freeWaySaves(Of), Added};
      if (Length < Whole || Of == Way.To)
        Reach *= chance(Block, Next);

      if (Of == Way.To && Next == Of) { // the loop is then entered less often
        Candidate.Gain -= Saved * (1 - (1 - Reach) / (1 - Round * Reach));
      } else if (Length < Whole) {
        if (!mayEndBefore(Copied.Path, Length))
          continue;
        Candidate.Gain -= Flow * Reach * leavingCycles(Blocks[Block]);
      } else if (Blocks[Block].Ways.empty()) {
        Candidate.Bytes -= Costs.JumpBytes;
      } else if (freeWay(Way.To) != nullptr) { // which two ends cannot both fall into
        Candidate.Gain -= freeWaySaves(Way.To);
        Candidate.Bytes += Costs.JumpBytes;
      }
      Consider(Candidate);
      if (Length == Whole && Of != Way.To)
        forEachCut(Candidate, std::max(Copied.Entries - Flow, 0.0), Consider);
    }
  }

  /// Whether the rest is another trace's to run. Peeled turns go all together, or not at all.
  bool mayEndBefore(const Trace &Path, unsigned Place) const {
    const unsigned Next = Path[Place], Original = Blocks[Next].Original;
    return Heads[Original].References != 0 &&
           (Next == Original || !Blocks[Path[Place - 1]].Peeled.empty());
  }

  /// Once a trace is copied, too few entries may be left to it to pay for its own copies. Offers
  /// the extension again, with those given back.
  template <class Offer>
  void forEachCut(Extension Candidate, double Entries, Offer Consider) const {
    const Head &Copied = Heads[Candidate.By];
    double Flow = Entries * Copied.Reach;
    for (Candidate.Kept = Candidate.Length - 1; Candidate.Kept > 0; --Candidate.Kept) {
      const unsigned Block = Copied.Path[Candidate.Kept];
      Candidate.Bytes -= Blocks[Block].Bytes;
      if (Heads[Blocks[Block].Original].References != 0)
        Candidate.Gain -= Flow * Costs.RestartCycles;
      if (mayEndBefore(Copied.Path, Candidate.Kept) && Candidate.Bytes > 0)
        Consider(Candidate);
      Flow /= std::max(chance(Copied.Path[Candidate.Kept - 1], Block), 1e-9);
    }
  }

  std::optional<Extension> bestExtension(unsigned Of, const PlanEdge &Way, int64_t Room) const {
    std::optional<Extension> Best;
    forEachExtension(Of, Way, [&](const Extension &Each) {
      const bool Pays =
          Each.Bytes <= 0 ? Each.Gain >= 0 : Each.Bytes <= Room && Each.worth() >= Costs.Price;
      if (Pays && (!Best || Each.worth() > Best->worth()))
        Best = Each;
    });
    return Best;
  }

  // To take one way is to give up the other for good, so a cheap way out of a loop has to wait.
  std::optional<Extension> bestExtension(unsigned Of, int64_t Room) const {
    std::optional<Extension> Best;
    for (const PlanEdge &Way : lastOf(Of).Ways) {
      const std::optional<Extension> Each = bestExtension(Of, Way, Room);
      if (Each &&
          (!Best || (Each->worth() > Best->worth() && Each->Gain > Best->Gain * NearlyAsMuch)))
        Best = Each;
    }
    return Best;
  }

  bool extendTraces(double &Bar, int64_t Room) {
    std::vector<Extension> Candidates;
    for (const unsigned First : Live)
      if (const std::optional<Extension> Best = bestExtension(First, Room))
        Candidates.push_back(*Best);
    sort(Candidates, [](const Extension &A, const Extension &B) {
      return std::pair(-A.worth(), A.Of) < std::pair(-B.worth(), B.Of);
    });
    if (const auto Best = find_if(Candidates, [](const Extension &Each) { return Each.Bytes > 0; });
        Best != Candidates.end())
      Bar = std::min(Bar * 0.85, Best->worth() * 0.7);

    // The figures for a trace hold only until it changes.
    BitVector Extended(Blocks.size()), Read(Blocks.size());
    for (const Extension &Each : Candidates) {
      if (Extended[Each.By] || Read[Each.Of] ||
          (Each.Bytes > 0 && (Each.worth() < Bar || Each.Bytes > Room)))
        continue;
      const Trace Copy(ArrayRef(Heads[Each.By].Path).take_front(Each.Length));
      Heads[Each.Of].Path.append(Copy);
      Extended.set(Each.Of);
      if (Each.Kept != NoBlock) {
        Heads[Each.By].Path.truncate(Each.Kept);
        Extended.set(Each.By);
      }
      Read.set(Each.By);
      Room -= Each.Bytes;
    }
    return Extended.any();
  }

  ArrayRef<PlanBlock> Blocks;
  const PlanCosts &Costs;
  std::vector<Head> Heads; ///< One for each block.
  std::vector<unsigned> Live;
  int64_t Bytes = 0;
};

} // namespace

std::vector<Trace> planTraces(std::vector<PlanBlock> &Blocks, PlanCosts Costs) {
  if (Costs.Measured) { // a trial tells what the bytes for peeling would save elsewhere
    const double Price = Planner(Blocks, Costs).grow();
    Costs.Budget -= peelLoops(Blocks, Costs, Price);
  }
  Planner Plan(Blocks, Costs);
  Plan.grow();
  return Plan.layOut();
}

} // namespace seal
