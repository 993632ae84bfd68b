/* Q-learning on the cliff as a plain loop: the limit that gridlab is measured against. */
#include <stdint.h>
#include <string.h>

static uint64_t dice;

static double uniform(void) {
    uint64_t z = dice += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return ((z ^ z >> 31) >> 11) * 0x1p-53;
}

static double maximum(const double *q) {
    double best = q[0];
    for (int a = 1; a < 4; a++) best = q[a] > best ? q[a] : best;
    return best;
}

static int choose(const double *q, double epsilon) {
    if (uniform() < epsilon) return uniform() * 4;
    double best = maximum(q);
    int tied[4], ties = 0;
    for (int a = 0; a < 4; a++) {
        tied[ties] = a;
        ties += q[a] == best;
    }
    return tied[ties > 1 ? (int)(uniform() * ties) : 0];
}

/* Adds each run's returns to `returns`, and gives the steps taken. */
int64_t learn(const int *next, const double *reward, int runs, int episodes, double alpha,
              double epsilon, double *returns) {
    enum { START = 36, GOAL = 47 };
    int64_t steps = 0;
    double Q[48][4];
    for (int run = 0; run < runs; run++) {
        memset(Q, 0, sizeof Q);
        for (int episode = 0; episode < episodes; episode++) {
            for (int S = START; S != GOAL; steps++) {
                int A = choose(Q[S], epsilon), S_next = next[4 * S + A];
                double R = reward[4 * S + A];
                Q[S][A] += alpha * (R + maximum(Q[S_next]) - Q[S][A]);
                returns[episode] += R;
                S = S_next;
            }
        }
    }
    return steps;
}
