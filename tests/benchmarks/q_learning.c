/* Q-learning on the cliff as a bare loop, which gridlab's speed is measured against.
   It makes one xorshift draw a step, and settles ties as it meets them. */
#include <stdint.h>
#include <string.h>

static inline uint64_t xorshift(uint64_t x) {
    x ^= x << 13;
    x ^= x >> 7;
    return x ^ x << 17;
}

static inline double maximum(const double *q) {
    double best = q[0];
    for (int a = 1; a < 4; a++) best = q[a] > best ? q[a] : best;
    return best;
}

/* The draw's high half says whether to explore, and its low bytes choose among actions. */
static inline int choose(const double *q, uint64_t draw, uint64_t threshold) {
    if (draw >> 32 < threshold) return draw & 3;
    int best = 0, ties = 1;
    for (int a = 1; a < 4; a++) {
        if (q[a] > q[best]) best = a, ties = 1;
        else if (q[a] == q[best] && (draw >> 8 * a & 255) * ++ties < 256) best = a;
    }
    return best;
}

/* Adds each run's returns to `returns`, and gives the steps taken. */
int64_t learn(const int *next, const double *reward, int runs, int episodes, double alpha,
              double epsilon, double *returns) {
    enum { START = 36, GOAL = 47 };
    uint64_t draw = 0x9E3779B97F4A7C15u, threshold = epsilon * 0x1p32;
    int64_t steps = 0;
    double Q[48][4];
    for (int run = 0; run < runs; run++) {
        memset(Q, 0, sizeof Q);
        for (int episode = 0; episode < episodes; episode++) {
            double total = 0;
            for (int S = START; S != GOAL; steps++) {
                draw = xorshift(draw);
                int A = choose(Q[S], draw, threshold), S_next = next[4 * S + A];
                double R = reward[4 * S + A];
                Q[S][A] += alpha * (R + maximum(Q[S_next]) - Q[S][A]);
                total += R;
                S = S_next;
            }
            returns[episode] += total;
        }
    }
    return steps;
}
