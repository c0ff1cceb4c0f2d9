/* Integer work of many kinds, which must give the same answers on the H8/300 and on the PC.
   Debian's libgcc for the H8/300 cannot divide, nor multiply or compare 32 bits, so this does those itself. */

#ifdef __H8300__
typedef long s32;
typedef unsigned long u32;
#else
#include <stdio.h>
typedef int s32;
typedef unsigned u32;
#endif
typedef unsigned char u8;
typedef unsigned short u16;

static void put(u16 value)
{
#ifdef __H8300__
    *(volatile u16 *) 0xff90 = value;
#else
    printf("%u\n", value);
#endif
}

static void put_long(u32 value)
{
    put(value >> 16);
    put(value);
}

static u32 state = 2463534242ul;

static u32 next(void)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

static u32 multiply(u32 a, u16 b)
{
    u32 product = 0;
    for (; b; b >>= 1, a <<= 1)
        if (b & 1)
            product += a;
    return product;
}

static u16 crc(const u8 *data, short length)
{
    u16 sum = 0xffff;
    u8 bit;
    while (length--)
        for (sum ^= *data++ << 8, bit = 0; bit < 8; bit++)
            sum = sum & 0x8000 ? sum << 1 ^ 0x1021 : sum << 1;
    return sum;
}

static void sort(short *first, short *last)
{
    short *left = first, *right = last, pivot = first[(last - first) >> 1], kept;
    while (left <= right) {
        while (*left < pivot) left++;
        while (*right > pivot) right--;
        if (left <= right)
            kept = *left, *left++ = *right, *right-- = kept;
    }
    if (first < right) sort(first, right);
    if (left < last) sort(left, last);
}

static short ackermann(short m, short n)
{
    return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static short choose(u8 which, short a, short b)
{
    switch (which) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return 1u * (u16) a * (u16) b;
    case 3: return a >> (b & 15);
    case 4: return (u16) a >> (b & 15);
    case 5: return (u16) a << (b & 15);
    case 6: return (signed char) a * (signed char) b;
    case 7: return (u8) ((u8) a / (u8) (b | 1)) ^ (u8) ((u8) a % (u8) (b | 1)) << 8;
    case 8: return (a < b) | (a <= b) << 1 | ((u16) a < (u16) b) << 2 | ((u16) a >= (u16) b) << 3;
    case 9: return ((signed char) a > (signed char) b) | ((u8) a > (u8) b) << 1 | (a == b) << 2;
    case 10: return a < 0 ? -a : ~b;
    case 11: return (u8) ((u8) a << 3 | (u8) a >> 5);
    default: return (a & b) ^ (a | 0x1234);
    }
}

static struct { u8 a : 1, b : 1, c : 3, d : 1; signed char e : 2; } bits;
static short (*volatile pointer)(u8, short, short) = choose;
static short numbers[48];

int main(void)
{
    short i;
    u8 which;
    for (i = 0; i < 48; i++) {
        u32 a = next(), b = next();
        numbers[i] = a;
        put_long(a + b);
        put_long(a - b);
        put_long(-a);
        put_long((s32) a >> (b & 31));
        put_long(multiply(a, b));
        for (which = 0; which < 13; which++)
            put(pointer(which, a, i & 7 ? b : a));
        bits.a = a, bits.b ^= bits.a, bits.c += b, bits.d = !bits.b, bits.e = a >> 4;
        put(bits.a + 2 * bits.b + 4 * bits.c + 32 * bits.d + 64 * bits.e);
    }
    sort(numbers, numbers + 47);
    for (i = 0; i < 48; i++)
        put(numbers[i]);
    put(crc((const u8 *) "Just a bit off the block!", 25));
    put(ackermann(2, 5));
    return 0;
}
