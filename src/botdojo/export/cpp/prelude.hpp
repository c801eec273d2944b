// What Python and Numba have, and C++ lacks. There are no library templates: -O0 leaves them slow.

using i8 = signed char; using i16 = short; using i32 = int; using i64 = long long;
using u8 = unsigned char; using u16 = unsigned short; using u32 = unsigned;
using u64 = unsigned long long;

// A view of an array: its first row, and how many rows it has. Negative indices count from the end.
template <class T, int RANK = 1> struct View {
    View<T, RANK - 1> row;
    long length;
    INLINE T* begin() const { return row.begin(); }
    INLINE T* end() const { return begin() + size(); }
    INLINE i64 size() const { return length * row.size(); }
    INLINE View moved(i64 by) const { return {row.moved(by), length}; }
    INLINE View item() const { return *this; }
    INLINE decltype(auto) operator[](i64 i) const {
        return row.moved((i < 0 ? i + length : i) * row.size()).item();
    }
};
template <class T> struct View<T, 0> {
    T* data;
    INLINE T* begin() const { return data; }
    INLINE i64 size() const { return 1; }
    INLINE View moved(i64 by) const { return {data + by}; }
    INLINE T& item() const { return *data; }
};

// An array of a fixed shape.
template <class T, long... SHAPE> struct Row {
    using Type = T;
    INLINE static View<T, 0> view(T* data) { return {data}; }
};
template <class T, long N, long... REST> struct Array {
    using Item = typename Row<T, REST...>::Type;
    static constexpr long length = N;
    Item items[N];
    INLINE Item* begin() const { return const_cast<Item*>(items); }
    INLINE Item* end() const { return begin() + N; }
    INLINE Item& operator[](i64 i) const { return begin()[i < 0 ? i + N : i]; }
    INLINE operator View<T, 1 + sizeof...(REST)>() const { return Row<T, N, REST...>::view((T*)this); }
};
template <class T, long N, long... REST> struct Row<T, N, REST...> {
    using Type = Array<T, N, REST...>;
    INLINE static View<T, 1 + sizeof...(REST)> view(T* data) { return {Row<T, REST...>::view(data), N}; }
};

template <class A> INLINE i64 len(const A& array) { return array.length; }

template <class T, int RANK, class V> INLINE void fill(View<T, RANK> array, V value) {
    for (T& item : array) item = value;
}
template <class T, long... SHAPE, class V> INLINE void fill(Array<T, SHAPE...>& array, V value) {
    fill(View<T, sizeof...(SHAPE)>(array), value);
}

INLINE i64 clip_index(i64 i, i64 length) { return i >= length ? length : i >= 0 ? i : i > -length ? i + length : 0; }
template <class T, int RANK> INLINE View<T, RANK> slice(View<T, RANK> array, i64 start, i64 stop) {
    start = clip_index(start, array.length), stop = clip_index(stop, array.length);
    return {array.row.moved(start * array.row.size()), stop > start ? long(stop - start) : 0};
}

struct Range {
    i64 at, stop, step;
    INLINE Range begin() const { return *this; }
    INLINE i64 end() const { return stop; }
    INLINE bool operator!=(i64 end) const { return step > 0 ? at < end : step < 0 && at > end; }
    INLINE i64 operator*() const { return at; }
    INLINE void operator++() { at += step; }
};
INLINE Range range(i64 start, i64 stop, i64 step = 1) { return {start, stop, step}; }
INLINE Range range(i64 stop) { return {0, stop, 1}; }

template <class A, class B> INLINE auto min(A a, B b) { return b < a ? b : a; }

template <class A, class B> INLINE auto max(A a, B b) { return b > a ? b : a; }

INLINE i64 abs_int(i64 x) { return x < 0 ? -x : x; }

// Python's // and %. As in Numba, a whole number divided by zero is zero.
INLINE i64 floor_div(i64 a, i64 b) {
    if (b == 0 || b == -1) return b && a != -a ? -a : 0;
    return b > 0 && !(b & (b - 1)) ? a >> __builtin_ctzll(b) : a / b - (a % b && (a ^ b) < 0);
}

INLINE i64 floor_mod(i64 a, i64 b) {
    if (b == 0 || b == -1) return 0;
    return b > 0 && !(b & (b - 1)) ? a & (b - 1) : a % b + (a % b && (a ^ b) < 0 ? b : 0);
}

INLINE u64 word_div(u64 a, u64 b) { return b ? a / b : 0; }

INLINE u64 word_mod(u64 a, u64 b) { return b ? a % b : 0; }

template <class T> INLINE T float_mod(T a, T b) {
    T left = __builtin_fmod(a, b);
    return !left ? (b < 0 ? T(-0.0) : 0) : b && (b < 0) != (left < 0) ? left + b : left;
}

template <class T> INLINE T float_div(T a, T b) {
    if (!b) return a / b;
    T left = __builtin_fmod(a, b), exact = (a - left) / b - (left && (b < 0) != (left < 0));
    T whole = __builtin_floor(exact);
    return !exact || exact != exact ? exact * exact * a / b : whole + (exact - whole > T(0.5));
}

// ** with a whole exponent, which Numba works out by squaring.
template <class T> INLINE T raised(T base, i64 exponent) {
    constexpr bool whole = !T(0.5);
    u64 count = exponent < 0 ? -exponent : exponent;
    if (whole && exponent < 0) return base == 0 ? T(1ULL << 63) : base == 1 || base == T(-1) ? count & 1 ? base : 1 : 0;
    if (count > 0x10000) return __builtin_pow(base, exponent);
    T result = 1;
    for (; count; count >>= 1, base *= base) if (count & 1) result *= base;
    return exponent < 0 ? T(1.0 / result) : result;
}

INLINE i64 popcount(u64 word) { return __builtin_popcountll(word); }

INLINE i64 lowest_bit(u64 word) { return word ? __builtin_ctzll(word) : 64; }

template <class T> INLINE T& zeroed(T& record) { return record = {}; }

template <class T> INLINE u8* bytes_of(T& record) { return (u8*)&record; }

INLINE i64 char_at(const char* string, i64 index) { return string[index]; }

// A bitboard: a set of up to 192 cells.
struct Bits {
    u64 low, middle, high;
    INLINE explicit operator bool() const { return low | middle | high; }
    INLINE Bits operator~() const { return {~low, ~middle, ~high}; }
    INLINE Bits operator&(Bits b) const { return {low & b.low, middle & b.middle, high & b.high}; }
    INLINE Bits operator|(Bits b) const { return {low | b.low, middle | b.middle, high | b.high}; }
    INLINE Bits operator^(Bits b) const { return {low ^ b.low, middle ^ b.middle, high ^ b.high}; }
    INLINE void operator&=(Bits b) { *this = *this & b; }
    INLINE void operator|=(Bits b) { *this = *this | b; }
    INLINE void operator^=(Bits b) { *this = *this ^ b; }
    INLINE bool operator==(Bits b) const { return !(*this ^ b); }
    INLINE bool operator!=(Bits b) const { return bool(*this ^ b); }
    INLINE Bits operator<<(i64 by) const {
        Bits b = by < 64 ? *this : by < 128 ? Bits{0, low, middle} : Bits{0, 0, low};
        if (!(by &= 63)) return b;
        return {b.low << by, b.middle << by | b.low >> (64 - by), b.high << by | b.middle >> (64 - by)};
    }
    INLINE Bits operator>>(i64 by) const {
        Bits b = by < 64 ? *this : by < 128 ? Bits{middle, high, 0} : Bits{high, 0, 0};
        if (!(by &= 63)) return b;
        return {b.low >> by | b.middle << (64 - by), b.middle >> by | b.high << (64 - by), b.high >> by};
    }
};
INLINE Bits load(const Bits& field) { return {field.low, field.middle, field.high}; }
INLINE void store(Bits& field, Bits b) { field.low = b.low, field.middle = b.middle, field.high = b.high; }
INLINE Bits only(i64 cell) {
    u64 bit = 1ULL << (cell & 63);
    return {cell >> 6 == 0 ? bit : 0, cell >> 6 == 1 ? bit : 0, cell >> 6 == 2 ? bit : 0};
}
INLINE bool has(Bits b, u64 cell) {
    return ((b.low & -u64(cell < 64)) | (b.middle & -u64(cell >> 6 == 1)) | (b.high & -u64(cell >= 128))) >> (cell & 63) & 1;
}
INLINE i64 count(Bits b) { return popcount(b.low) + popcount(b.middle) + popcount(b.high); }
INLINE i64 first(Bits b) {
    return lowest_bit(b.low ? b.low : b.middle ? b.middle : b.high) + (b.low ? 0 : b.middle ? 64 : 128);
}
INLINE i64 last(Bits b) {
    u64 word = b.high ? b.high : b.middle ? b.middle : b.low;
    return (b.high ? 191 : b.middle ? 127 : 63) - (word ? __builtin_clzll(word) : 64);
}
INLINE Bits rest(Bits b) { return b & Bits{b.low - 1, b.middle - !b.low, b.high - !(b.low | b.middle)}; }

// Reads weights. Each is a Rice code, and each character holds 15 bits of them.
struct Packed {
    const char16_t* text;
    int low_bits;
    u64 bits = 0;
    int left = 0;
    u64 bit() {
        if (!left--) bits = *text - (*text < 0xAC00 ? 0x3400 : 0x4000), left = 14, text++;
        return bits >> left & 1;
    }
    template <class T> void read(T& number) {
        u64 code = 0;
        while (bit()) code++;
        for (int i = 0; i < low_bits; i++) code = code << 1 | bit();
        code = code >> 1 ^ -(code & 1);
        __builtin_memcpy(&number, &code, sizeof number);
    }
};

i64 now_ns();

i64 receive(u8* data, i64 most);
template <class Text> INLINE void wait_for_input(Text& text) {
    if (text.at >= text.size) text.at = 0, text.size = receive(text.data.items, len(text.data) - 1);
}

void transmit(const u8* data, i64 size);
template <class Text> INLINE void send(Text& text) { transmit(text.data.items, text.size), text.size = 0; }

[[noreturn]] void fail(const char* message);
