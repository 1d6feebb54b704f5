// Four threads. tests/unit/test_compute.c gives each buffer 16 words, and knows what they must become.
struct Item
{
    bool on;
    float2 pair;
    row_major float2x2 turn;
};

struct Words
{
    float a;
    int b;
};

RWStructuredBuffer<Item> Items;
RWByteAddressBuffer Raw;
AppendStructuredBuffer<uint> Queue;
RWStructuredBuffer<int> Results;
RWStructuredBuffer<int2x2> Matrices;
RWTexture2D<float4> Picture;
groupshared int Largest;

void Put(RWStructuredBuffer<int> buffer, int index, int value)
{
    buffer[index] = value;
}

void Double(inout float2 value)
{
    value *= 2;
}

void OnOneThread()
{
    Item item = Items[0];
    item.on = !item.on;
    item.turn._m01_m10 = item.pair;
    Items[1] = item;
    Double(Items[1].pair);
    Items[0].turn[1].yx += float2(1, 2);

    Words words = Raw.Load<Words>(8);
    Raw.Store2(16, Raw.Load2(0).yx);
    Raw.Store(24, words.a * words.b);

    uint count, stride, bytes, before;
    Items.GetDimensions(count, stride);
    Raw.GetDimensions(bytes);
    Raw.InterlockedCompareExchange(0, 10, 11, before);
    Put(Results, 0, count);
    Put(Results, 1, stride);
    Put(Results, 2, bytes);
    Put(Results, 3, before);
    Put(Results, 4, Largest);

    Matrices[1] = transpose(Matrices[0]);

    Picture[uint2(1, 0)] = float4(1, 2, 3, 4);
    Picture[uint2(1, 0)].wy *= 10;
    Results[5] = dot(Picture[uint2(1, 0)], 1);
}

[numthreads(4, 1, 1)]
void Main(uint id : SV_DispatchThreadID)
{
    if (id == 0)
        Largest = -100;
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(Largest, 1 - (int)id);
    InterlockedAdd(Results[6], id + 1);
    if (id & 1)
        Queue.Append(7);
    GroupMemoryBarrierWithGroupSync();
    if (id == 0)
        OnOneThread();
}
