// For shaders that check themselves. Verdict[0] counts the threads that ran, and Verdict[1] becomes the line of a
// check that failed.
RWStructuredBuffer<uint> Verdict;

#define CHECK(condition) if (!all(condition)) Verdict[1] = __LINE__
#define FINISH() InterlockedAdd(Verdict[0], 1)
