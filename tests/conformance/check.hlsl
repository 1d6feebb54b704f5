// For cases that check many values. Verdict() is the usual colour if all checks hold; else red is full,
// and green * 256 + blue is the line of the first that failed.
cbuffer Check
{
    float One;
    int IntOne;
};

static int FailedLine = 0;

#define CHECK(condition) FailedLine = all(condition) || FailedLine != 0 ? FailedLine : __LINE__
#define NEAR(a, b) CHECK(abs((a) - (b)) < 0.002)

float4 Verdict()
{
    float4 failure = float4(255, FailedLine / 256, FailedLine % 256, 255) / 255;
    return FailedLine == 0 && One == IntOne ? float4(0.2, 0.4, 0.6, 1.0) : failure;
}
