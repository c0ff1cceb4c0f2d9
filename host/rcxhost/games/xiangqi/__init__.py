"""Board mode: robots as the pieces of Xiangqi, after Guo, Su and Shiau."""
