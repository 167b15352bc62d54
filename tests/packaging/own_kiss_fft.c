// A stub for a copy of KissFFT that a game compiles itself with its own kiss_fft_scalar. It has the
// same functions, implemented as a direct DFT.
#include <kissfft/kiss_fft.h>

struct kiss_fft_state {
    int size;
    kiss_fft_cpx twiddles[];
};

kiss_fft_cfg kiss_fft_alloc(int nfft, int inverse_fft, void *mem, size_t *lenmem) {
    *lenmem = sizeof(struct kiss_fft_state) + (size_t)nfft * sizeof(kiss_fft_cpx);
    kiss_fft_cfg plan = mem;
    for (int i = 0; plan && i < nfft; i++) {
        const double angle = (inverse_fft ? 2 : -2) * acos(-1) * i / nfft;
        plan->size = nfft;
        plan->twiddles[i] =
            (kiss_fft_cpx){(kiss_fft_scalar)cos(angle), (kiss_fft_scalar)sin(angle)};
    }
    return plan;
}

void kiss_fft(kiss_fft_cfg cfg, const kiss_fft_cpx *fin, kiss_fft_cpx *fout) {
    for (int k = 0; k < cfg->size; k++) {
        fout[k] = (kiss_fft_cpx){0};
        for (int n = 0; n < cfg->size; n++) {
            const kiss_fft_cpx twiddle = cfg->twiddles[k * n % cfg->size];
            fout[k].r += fin[n].r * twiddle.r - fin[n].i * twiddle.i;
            fout[k].i += fin[n].r * twiddle.i + fin[n].i * twiddle.r;
        }
    }
}
