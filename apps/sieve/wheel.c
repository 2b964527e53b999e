/* Striking multiples, where the sieve spends its time; see wheel.h. */
#include "wheel.h"

#include "app.h"

#include <stdlib.h>

/* Which spoke a number is on; it must be on one. The spokes are spread so evenly that this is a
 * matter of scale: 1, 7, 11, ... 29 times 8/30 are 0.3, 1.9, 2.9, ... 7.7. */
static inline int spoke_of(int number)
{
    return number % WHEEL * SPOKE_COUNT / WHEEL;
}

/* Multiples below the prime's square have a smaller factor, so its work begins with the turn that
 * holds the square. That is not turn 0, which would strike the prime itself. A turn too far ahead
 * for 32 bits is brought nearer: striking more multiples than we must is harmless. */
static struct striker striker_at(int prime, long first_byte)
{
    long turn = first_byte / prime, square_turn = prime / WHEEL;
    long furthest_turn = turn + INT32_MAX / 2 / prime;

    if (turn < square_turn)
        turn = square_turn < furthest_turn ? square_turn : furthest_turn;
    return (struct striker){prime, (int32_t)(turn * prime - first_byte)};
}

void strikers_create(struct strikers *strikers, const int *primes, int above, int up_to,
                     long first_byte)
{
    int room[SPOKE_COUNT] = {0};

    while (*primes && *primes <= above)
        primes++;
    for (const int *prime = primes; *prime && *prime <= up_to; prime++)
        room[spoke_of(*prime)]++;
    for (int spoke = 0; spoke < SPOKE_COUNT; spoke++) {
        strikers->on_spoke[spoke] = app_allocate(room[spoke], sizeof(struct striker));
        strikers->count[spoke] = 0;
    }
    for (const int *prime = primes; *prime && *prime <= up_to; prime++) {
        int spoke = spoke_of(*prime);

        strikers->on_spoke[spoke][strikers->count[spoke]++] = striker_at(*prime, first_byte);
    }
}

void strikers_free(struct strikers *strikers)
{
    for (int spoke = 0; spoke < SPOKE_COUNT; spoke++)
        free(strikers->on_spoke[spoke]);
}

/* With p = 30 * a + r, the multiple p * s is in byte a * s + r * s / 30 of the turn, on the spoke
 * of r * s. */
static inline void strike(struct striker *striker, int remainder, uint8_t *bytes, long length)
{
    long prime = striker->prime, thirties = prime / WHEEL;
    long start = striker->turn;

    for (; start < length; start += prime) {
        uint8_t *turn = bytes + start;

#pragma GCC unroll 8
        for (int s = 0; s < SPOKE_COUNT; s++) {
            int product = remainder * SPOKES[s];

            turn[thirties * SPOKES[s] + product / WHEEL] &= ~(1 << spoke_of(product));
        }
    }
    striker->turn = (int32_t)(start - length);
}

/* Unrolling makes the remainder a constant in each of eight copies of strike(), and so every mask
 * becomes part of an instruction. */
void strikers_run(struct strikers *strikers, uint8_t *bytes, long length)
{
#pragma GCC unroll 8
    for (int spoke = 0; spoke < SPOKE_COUNT; spoke++) {
        struct striker *striker = strikers->on_spoke[spoke];

        for (int left = strikers->count[spoke]; left > 0; left--)
            strike(striker++, SPOKES[spoke], bytes, length);
    }
}
