cbuffer Morph { float _Blend; }

struct FactoryInput
{
    MeshInput mesh;
    float3 target : a_morphPosition;
};

FactoryVertex FetchVertex(FactoryInput In)
{
    FactoryVertex vertex = FetchMeshVertex(In.mesh);
    vertex.position = lerp(vertex.position, In.target, _Blend);
    return vertex;
}
