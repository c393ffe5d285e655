// sealcc and sealc++: Clang for the sealing chip. Whatever stops before the link is Clang's alone.

#include "CacheMarks.h"
#include "Link.h"
#include "Queries.h"

#include "clang/Options/Options.h"

using namespace clang::options;
using namespace llvm;
using namespace seal;

int main(int Count, char **Values) {
  const Invocation Call(Count, Values);
  if (answerQuery(Call))
    return 0;
  if (Call.links()) {
    link(Call);
    return 0;
  }

  checkOutput(Call.Args.getLastArgValue(OPT_o), Call.inputs());
  Arguments Line;
  for (const opt::Arg *Argument : Call.Args)
    if (!Argument->getOption().matches(OPT_target) && !Argument->getOption().matches(OPT_s))
      render(Call.Args, *Argument, Line);
  const auto IsCxx = [&](StringRef Language) {
    return Language.starts_with("c++") || (Call.IsCxx && Language == "c");
  };
  const bool NeedsCxx =
      any_of(Call.Args.getAllArgValues(OPT_x), IsCxx) ||
      any_of(Call.inputs(), [&](StringRef Input) { return IsCxx(languageOf(Input)); });
  const Command Clang = Call.clang(Line, NeedsCxx);
  if (!needsCacheMarks(Call))
    Clang.replaceThisProcess();
  Clang.run();
  appendCacheMarks(Call);
}
