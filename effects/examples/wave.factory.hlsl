// A vertex factory that runs a wave through a mesh, along its normals.
cbuffer Wave
{
    float3 _WaveNumber; // radians for each unit of object space
    float _WaveHeight;
    float _WaveSpeed;   // radians a second
}

// A factory declares its own attributes. This one needs only those of a mesh.
#define FactoryInput MeshInput

FactoryVertex FetchVertex(FactoryInput In)
{
    FactoryVertex vertex = FetchMeshVertex(In);
    float phase = dot(vertex.position, _WaveNumber) - GameTime * _WaveSpeed;
    float3 along = _WaveNumber - vertex.normal * dot(_WaveNumber, vertex.normal);
    vertex.position += vertex.normal * (_WaveHeight * sin(phase));
    vertex.normal = normalize(vertex.normal - along * (_WaveHeight * cos(phase)));
    return vertex;
}
