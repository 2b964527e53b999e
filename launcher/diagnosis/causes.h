#pragma once

/* Says what the ranks' accounts suggest about why they are deadlocked, likeliest first. */
void print_causes(void);
