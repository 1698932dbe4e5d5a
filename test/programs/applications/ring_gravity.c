/* All-pairs gravitational acceleration of equal masses on a ring, against the closed form. */
#include <stdio.h>
#include <math.h>

#define NBODY 192

typedef struct Vec3 { double x, y, z; } Vec3;

double gravConst = 0.75;
#pragma acc declare copyin(gravConst)

#pragma acc routine seq
static Vec3 Pull(Vec3 on, Vec3 from, double mass)
{
    Vec3 d = { .x = from.x - on.x, .y = from.y - on.y, .z = from.z - on.z };
    double r2 = d.x*d.x + d.y*d.y + d.z*d.z;
    double f = gravConst * mass / (r2 * sqrt(r2));
    d.x *= f;  d.y *= f;  d.z *= f;
    return d;
}

static void Accelerations(int n, const Vec3 *pos, double mass, Vec3 *acc)
{
    #pragma acc parallel copyin(pos[:n]) copyout(acc[:n]) num_gangs(16) vector_length(64)
    {
        #pragma acc loop gang
        for (int i = 0; i < n; ++i)
        {
            double ax = 0.0, ay = 0.0, az = 0.0;
            #pragma acc loop vector reduction(+:ax,ay,az)
            for (int j = 0; j < n; ++j)
            {
                if (j == i) continue;
                Vec3 a = Pull(pos[i], pos[j], mass);
                ax += a.x;  ay += a.y;  az += a.z;
            }
            acc[i].x = ax;  acc[i].y = ay;  acc[i].z = az;
        }
    }
}

int main(void)
{
    const double pi = acos(-1.0), radius = 2.0, mass = 0.01;
    Vec3 pos[NBODY], acc[NBODY];
    double series = 0.0;
    int nBad = 0;

    for (int i = 0; i < NBODY; ++i)
    {
        double t = 2.0 * pi * i / NBODY;
        pos[i].x = radius * cos(t);
        pos[i].y = radius * sin(t) * 0.6;
        pos[i].z = radius * sin(t) * 0.8;
    }
    Accelerations(NBODY, pos, mass, acc);

    for (int k = 1; k < NBODY; ++k) series += 1.0 / sin(pi * k / NBODY);
    double omega2 = gravConst * mass * series / (4.0 * radius * radius * radius);
    for (int i = 0; i < NBODY; ++i)
    {
        double e = fabs(acc[i].x + omega2 * pos[i].x) + fabs(acc[i].y + omega2 * pos[i].y)
                 + fabs(acc[i].z + omega2 * pos[i].z);
        if (!(e < 1e-9)) ++nBad;
    }
    printf("omega^2 = %.6f\n%s\n", omega2, nBad ? "FAIL" : "PASS");
    return nBad ? 1 : 0;
}

// devices: host multicore emulator
