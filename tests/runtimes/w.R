dyn.load("native.so")
x <- 1L
for (k in 1:20) {
  x <- .C("hot_mix", x = x)$x %% 1048576L
  x <- .Fortran("hot_walk", x = x)$x
}
dyn.unload("native.so")
cat(x, "\n")
