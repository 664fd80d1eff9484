/* Called from w.R through .C */
void hot_mix(int *value);

void hot_mix(int *value)
{
    unsigned x = *value;
    for (int i = 0; i < 200000; i++)
        x = ((x << 5) | (x >> 27)) * 33 + i;
    *value = (int)(x >> 2);
}
