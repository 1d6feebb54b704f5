/* Prints how many effects an archive holds. */
#include <shadermap/shadermap.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    smap_archive *map;
    if (argc != 2 || smap_open(&(smap_desc){.path = argv[1]}, &map) != SMAP_OK)
        return 1;
    printf("%u\n", smap_get_info(map).effect_count);
    smap_close(map);
    return 0;
}
