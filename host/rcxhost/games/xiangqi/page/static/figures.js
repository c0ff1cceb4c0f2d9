// The pieces' faces. Pictures need no font; each fits a box from -25 to 25.

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

function wheelGaps() {
  const at = (radius, angle) => `${radius * Math.cos(angle)} ${radius * Math.sin(angle)}`;
  const gap = (angle) => `M${at(7, angle)}L${at(18, angle - 0.38)}A18 18 0 0 1 ${at(18, angle + 0.38)}Z`;
  return [0, 1, 2, 3, 4, 5].map((n) => gap((n * Math.PI) / 3)).join("");
}

export const PICTURES = {
  k: `M-18 10L-23 -12L-10 -2L0 -19L10 -2L23 -12L18 10ZM-18 13H18V19H-18Z${ring(0, -22, 3)}`,
  a: "M0 -23Q9 -16 19 -16Q21 12 0 24Q-21 12 -19 -16Q-9 -16 0 -23ZM0 -11L8 0L0 11L-8 0Z",
  b:
    "M23 18V-2Q23 -15 9 -15H-2Q-6 -20 -13 -18Q-24 -15 -24 -2V11Q-24 16 -19 16V11Q-18 1 -14 1Q-11 4 -8 4V18H1V8H13V18Z" +
    `M-5 -13Q5 -8 -3 1L-5 -1Q1 -8 -7 -11Z${ring(-15, -9, 2)}`,
  n:
    "M-13 21Q-13 9 -1 -1Q-7 0 -12 4Q-17 8 -21 3Q-23 0 -20 -3L-9 -16L-8 -24L-2 -19Q21 -17 18 21Z" + ring(-8, -10, 2),
  r: ring(0, 0, 23) + wheelGaps() + ring(0, 0, 2),
  c: `M-21 5Q-26 -4 -17 -8L17 -20L19 -22L24 -9L21 -9L8 -3A14 14 0 0 0 -15 6Q-19 8 -21 5Z${ring(-2, 10, 11)}${ring(-2, 10, 4)}`,
  p: `${ring(0, -13, 9)}M-9 -3H9V1H5Q6 11 15 15V21H-15V15Q-6 11 -5 1H-9Z`,
};

export const CHARACTERS = {
  red: { k: "帥", a: "仕", b: "相", n: "傌", r: "俥", c: "炮", p: "兵" },
  black: { k: "將", a: "士", b: "象", n: "馬", r: "車", c: "砲", p: "卒" },
};
