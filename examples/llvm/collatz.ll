; Adds up the lengths of the Collatz sequences that start below 10,000.
; To see what each line costs: jitgrind --ir-lines lli collatz.ll

@format = private constant [5 x i8] c"%ld\0A\00"

declare i32 @printf(i8*, ...)

define i64 @steps(i64 %start) noinline {
entry:
  br label %test

test:
  %n = phi i64 [ %start, %entry ], [ %half, %even ], [ %next, %odd ]
  %count = phi i64 [ 0, %entry ], [ %more, %even ], [ %more, %odd ]
  %is_done = icmp eq i64 %n, 1
  br i1 %is_done, label %done, label %step

step:
  %more = add i64 %count, 1
  %bit = and i64 %n, 1
  %is_odd = icmp ne i64 %bit, 0
  br i1 %is_odd, label %odd, label %even

even:
  %half = lshr i64 %n, 1
  br label %test

odd:
  %triple = mul i64 %n, 3
  %next = add i64 %triple, 1
  br label %test

done:
  ret i64 %count
}

define i32 @main() {
entry:
  br label %loop

loop:
  %start = phi i64 [ 1, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %sum, %loop ]
  %length = call i64 @steps(i64 %start)
  %sum = add i64 %total, %length
  %next = add i64 %start, 1
  %goes_on = icmp ult i64 %next, 10000
  br i1 %goes_on, label %loop, label %done

done:
  %text = getelementptr [5 x i8], [5 x i8]* @format, i64 0, i64 0
  call i32 (i8*, ...) @printf(i8* %text, i64 %sum)
  ret i32 0
}
