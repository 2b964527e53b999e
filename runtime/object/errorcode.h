/* The names and meanings of error codes. A code that Glass returns is always a plain error class,
 * so programs may compare it with MPI_ERR_RANK and the like. */
#pragma once

/* "MPI_ERR_RANK", or a general phrase for a code that is not predefined. */
const char *errorcode_name(int code);

/* Keeps the full message of the latest error of a class, for MPI_Error_string to add. */
void errorcode_remember(int code, const char *message);
