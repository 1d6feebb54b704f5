// Every wave and quad function, for full waves of any width from 4 to 64.
#include "check.hlsl"

void Reduce(uint lane, uint count)
{
    CHECK(WaveActiveSum(uint2(lane, 1)) == uint2(count * (count - 1) / 2, count));
    CHECK(WaveActiveSum(lane + 0.5) == count * count / 2.0);
    CHECK(WaveActiveProduct(lane < 3 ? -2 : 1) == -8);
    CHECK(WaveActiveProduct(lane < 3 ? 0.5 : 1.0) == 0.125);
    CHECK(WaveActiveMin((int)lane - 2) == -2 && WaveActiveMax((int)lane - 2) == count - 3);
    CHECK(WaveActiveMin(lane - 2) == 0 && WaveActiveMax(lane - 2) == 0xFFFFFFFF);
    CHECK(WaveActiveMin(lane - 2.5) == -2.5 && WaveActiveMax(1.5 - lane) == 1.5);
    CHECK(WaveActiveBitOr(lane) == count - 1);
    CHECK(WaveActiveBitAnd(lane | 0x100) == 0x100);
    CHECK(WaveActiveBitXor(lane < 3 ? lane + 4 : 0) == (4 ^ 5 ^ 6));
}

void Vote(uint lane, uint count)
{
    CHECK(WaveIsFirstLane() == (lane == 0));
    CHECK(WaveActiveAnyTrue(lane == 2) && !WaveActiveAnyTrue(lane == count));
    CHECK(WaveActiveAllTrue(lane < count) && !WaveActiveAllTrue(lane != 2));
    CHECK(WaveActiveAllEqual(float2(lane, count)) == bool2(false, true));
    CHECK(WaveActiveAllEqual(lane == count) && !WaveActiveAllEqual(lane == 1));
    CHECK(WaveActiveCountBits(lane & 1) == count / 2);
    CHECK(WaveActiveBallot(lane == 1 || lane == 3) == uint4(10, 0, 0, 0));
}

void Scan(uint lane)
{
    CHECK(WavePrefixSum(lane) == lane * (lane - 1) / 2);
    CHECK(WavePrefixSum(0.5) == lane * 0.5);
    CHECK(WavePrefixProduct(lane < 2 ? 3 : 1) == (lane == 0 ? 1 : lane == 1 ? 3 : 9));
    CHECK(WavePrefixCountBits(lane & 1) == lane / 2);
}

// With integers only: lavapipe 22.3 aborts on floats here.
void Exchange(uint lane)
{
    CHECK(WaveReadLaneFirst(int2(lane + 5, 1)) == int2(5, 1));
    CHECK(WaveReadLaneAt(lane * 3, 2) == 6);
    CHECK(WaveReadLaneAt(lane == 2, 2));
    CHECK(QuadReadAcrossX(lane) == (lane ^ 1));
    CHECK(QuadReadAcrossY(lane) == (lane ^ 2));
    CHECK(QuadReadAcrossDiagonal(int2(lane, 7)) == int2(lane ^ 3, 7));
    CHECK(QuadReadLaneAt(lane, 2) == (lane & ~3u) + 2);
}

// An operation sees only the lanes that reach it, so it must stay in its branch.
void Diverge(uint lane, uint count)
{
    uint everyone = WaveActiveSum(1u), some = 0;
    if (lane & 1)
        some = WaveActiveSum(1u) + WaveReadLaneFirst(lane);
    CHECK(everyone == count && some == (lane & 1) * (count / 2 + 1));
}

[numthreads(64, 1, 1)]
void Main()
{
    uint lane = WaveGetLaneIndex(), count = WaveGetLaneCount();
    Reduce(lane, count);
    Vote(lane, count);
    Scan(lane);
    Exchange(lane);
    Diverge(lane, count);
    FINISH();
}
