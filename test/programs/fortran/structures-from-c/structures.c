typedef struct { int a, b, c; } Triple;
typedef struct { float x, y, z; } Point;

#pragma acc routine seq
Triple shifted(Triple triple, Point point) {
  triple.a += point.z;
  return triple;
}

#pragma acc routine seq
Point raised(Point point) {
  point.y++;
  return point;
}
