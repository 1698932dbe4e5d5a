// Least-squares straight line through points whose residuals cancel by construction.
#include <cmath>
#include <cstddef>
#include <iostream>

namespace linalg {

template <typename T>
class Array {
public:
    explicit Array(std::size_t n) : n_(n), data_(new T[n]) {
#pragma acc enter data copyin(this[0:1])
#pragma acc enter data create(data_[0:n_])
    }
    ~Array() {
#pragma acc exit data delete(data_[0:n_])
#pragma acc exit data delete(this[0:1])
        delete[] data_;
    }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

#pragma acc routine seq
    T& operator[](std::size_t i) { return data_[i]; }
#pragma acc routine seq
    const T& operator[](std::size_t i) const { return data_[i]; }
    std::size_t size() const { return n_; }

    void push() {
#pragma acc update device(data_[0:n_])
    }

private:
    std::size_t n_;
    T* data_;
};

template <typename T>
T dot(const Array<T>& a, const Array<T>& b) {
    const std::size_t n = a.size();
    T s = 0;
#pragma acc parallel loop present(a, b) reduction(+:s)
    for (std::size_t i = 0; i < n; ++i) s += a[i] * b[i];
    return s;
}

}  // namespace linalg

int main() {
    constexpr std::size_t n = 2000;
    constexpr double slope = -1.75, offset = 4.5;
    const double wobble[4] = {0.25, -0.25, -0.25, 0.25};
    linalg::Array<double> x(n), y(n), one(n);

    for (std::size_t i = 0; i < n; ++i) {
        x[i] = 0.002 * i;
        y[i] = slope * x[i] + offset + wobble[i % 4];
        one[i] = 1.0;
    }
    x.push();
    y.push();
    one.push();

    const auto sx = dot(x, one), sy = dot(y, one), sxx = dot(x, x), sxy = dot(x, y);
    const auto m = (n * sxy - sx * sy) / (n * sxx - sx * sx);
    const auto c = (sy - m * sx) / n;

    std::cout << "y = " << m << " x + " << c << '\n';
    const bool ok = std::abs(m - slope) < 1e-10 && std::abs(c - offset) < 1e-10;
    std::cout << (ok ? "PASS" : "FAIL") << std::endl;
    return ok ? 0 : 1;
}

// devices: host multicore emulator
