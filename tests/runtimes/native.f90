! Called from w.R through .Fortran
subroutine hot_walk(x)
  integer, intent(inout) :: x
  integer :: i
  do i = 1, 200000
    x = iand(ieor(x, i) * 61, 1048575)
  end do
end subroutine hot_walk
