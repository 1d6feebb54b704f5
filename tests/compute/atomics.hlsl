// Every interlocked function on every kind of place, the counters, the barriers and the thread's numbers.
#include "check.hlsl"

RWStructuredBuffer<int> Signed;
RWByteAddressBuffer Raw;
RWStructuredBuffer<uint> Stack;
ConsumeStructuredBuffer<uint> Source;
groupshared int SharedInt;
groupshared uint SharedUints[2], Seen[2];

#define STEP(call, before, place, after) call; CHECK(old == (before) && place == (after))

// `call` applies a function to `place`. `lower` is the smaller of 7 and -2 for the place's type.
#define RUN_ALL(call, place, lower) \
    call(Exchange, 12, old); \
    STEP(call(Add, 3, old), 12, place, 15); \
    STEP(call(And, 6, old), 15, place, 6); \
    STEP(call(Or, 3, old), 6, place, 7); \
    STEP(call(Xor, 9, old), 7, place, 14); \
    STEP(call(CompareExchange, 13, 1, old), 14, place, 14); \
    STEP(call(CompareExchange, 14, 1, old), 14, place, 1); \
    STEP(call(CompareStore, 2, 5), 14, place, 1); \
    STEP(call(CompareStore, 1, 7), 14, place, 7); \
    STEP(call(Min, minusTwo, old), 7, place, lower); \
    STEP(call(Exchange, 7, old), lower, place, 7); \
    STEP(call(Max, minusTwo, old), 7, place, 5 - (lower))

#define ON_SIGNED(name, ...) Interlocked##name(Signed[1], __VA_ARGS__)
#define ON_RAW(name, ...) Raw.Interlocked##name(8, __VA_ARGS__)
#define ON_INT(name, ...) Interlocked##name(SharedInt, __VA_ARGS__)
#define ON_UINT(name, ...) Interlocked##name(SharedUints[1], __VA_ARGS__)

void Interlock()
{
    uint old, minusTwo = -2;
    RUN_ALL(ON_SIGNED, Signed[1], -2);
    RUN_ALL(ON_RAW, Raw.Load(8), 7);
    RUN_ALL(ON_INT, SharedInt, -2);
    RUN_ALL(ON_UINT, SharedUints[1], 7);
}

// Each buffer starts as 0, 1, 2..., so a counter starts at 0, and "Source@count" is given 3.
void Count()
{
    CHECK(Stack.IncrementCounter() == 0);
    CHECK(Stack.IncrementCounter() == 1);
    CHECK(Stack.DecrementCounter() == 1);
    CHECK(Source.Consume() == 2);
    CHECK(Source.Consume() == 1);
}

[numthreads(8, 4, 2)]
void Main(uint3 thread : SV_GroupThreadID, uint index : SV_GroupIndex, uint3 group : SV_GroupID,
          uint3 id : SV_DispatchThreadID)
{
    CHECK(index == thread.x + 8 * thread.y + 32 * thread.z && all(id == thread) && all(group == 0));
    if (index < 2)
        Seen[index] = 0;
    AllMemoryBarrierWithGroupSync();
    InterlockedOr(Seen[index / 32], 1u << index);
    InterlockedAdd(Signed[4], index);
    AllMemoryBarrier();
    GroupMemoryBarrier();
    DeviceMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    CHECK(Signed[4] == 4 + 63 * 32);
    GroupMemoryBarrierWithGroupSync();
    CHECK((Seen[0] & Seen[1]) == 0xFFFFFFFF);
    if (index == 0) {
        Interlock();
        Count();
    }
    FINISH();
}
