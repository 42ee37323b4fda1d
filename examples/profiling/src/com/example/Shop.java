package com.example;

/** Stands in for a program whose source you do not have. */
public class Shop {
    public static void main(String[] args) throws InterruptedException {
        int sales = checkout("ann", 3) + checkout("bo", 1);
        System.out.println("sold for " + sales);
    }

    static int checkout(String user, int items) throws InterruptedException {
        int price = 0;
        for (int item = 0; item < items; item++) {
            price += lookUpPrice(item);
        }
        sendReceipt(user);
        return price;
    }

    static int lookUpPrice(int item) throws InterruptedException {
        Thread.sleep(5);
        return 10;
    }

    static void sendReceipt(String user) throws InterruptedException {
        Thread.sleep(100);
    }
}
