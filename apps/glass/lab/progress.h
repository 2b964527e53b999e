/* A progress bar on standard error, if that is a terminal. */
#pragma once

void progress_show(double fraction, const char *activity);
void progress_wipe(void);
