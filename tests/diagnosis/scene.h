/* The frame of a program whose first argument names one of its scenes. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD  MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

struct scene {
    const char *name;
    void (*play)(void);
};

// clang-format off
#define SCENE(function) {#function, function}
// clang-format on

static int rank, size, next, previous;

static int play_scene(const struct scene *scene, int argc, char **argv)
{
    int provided;

    while (scene->name && strcmp(scene->name, argv[1]) != 0)
        scene++;
    if (!scene->name)
        abort();
    MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    scene->play();
    MPI_Finalize();
    return 0;
}
