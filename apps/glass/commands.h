/* The subcommands of `glass`. Each is given the words from its own name on, with argv[0] spelled
 * out as "glass NAME", and returns the exit status. */
#pragma once

int bench_main(int argc, char **argv);
int scale_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int info_main(int argc, char **argv);
